"""The evidence view, fog, and a sky and lights that change."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from tests.nav.yard import box
from tests.render.studio import ABOVE, FIELD, MULTISAMPLED, PLAIN, SKY, at, draw, unlit
from vrguide.assets.model import Light, Material, Mesh, Model, Node
from vrguide.evidence import COLOURS, UNLABELLED, Chip, Claim, Kind
from vrguide.frame import Frame, FrameInput, Snapshot, View
from vrguide.render.lettering import caption_card
from vrguide.render.renderer import Renderer
from vrguide.site.evidence import MOST_PARTS, Part
from vrguide.space import Pose

GREY = Material("Stone", (0.2, 0.2, 0.2, 1), metallic=0)
PALETTE = {**COLOURS, None: UNLABELLED}
# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def kind_of(pixel):
    return min(
        PALETTE, key=lambda k: np.abs(pixel / pixel.sum() - np.divide(PALETTE[k], sum(PALETTE[k]))).sum()
    )


@pytest.mark.parametrize("detail", [PLAIN, MULTISAMPLED], ids=["deferred", "multisampled"])
def test_labels_fall_by_node_material_outline_and_height_and_the_last_one_wins(target, detail):
    post, oak = box((-0.4, 0, -0.4), (0.4, 0.2, 0.4), GREY), replace(GREY, name="Oak [old]")
    meshes = (
        Mesh("", (box((-4, -1, -4), (4, 0, 4), GREY), box((2, 0, -3), (3, 0.2, -2), oak))),
        Mesh("", (post,)),
    )
    nodes = (
        *(Node("scan", mesh=0), Node("Tower.001")),
        *(Node("cube", 1, (-2.5, 0, -2.5), mesh=1), Node("cube", None, (0, 0, -2.5), mesh=1)),
        Node("cube", None, (-2, 0, 1.5), mesh=1),
    )
    ell = ((-3, 0), (2, 0), (2, 1), (-1, 1), (-1, 3), (-3, 3))
    unused = [Part("", Claim(Kind.FOUND), nodes=("none",))] * (MOST_PARTS - 4)  # so that the last bits count
    parts = [
        Part("ell", Claim(Kind.FOUND), outline=ell),
        *unused,
        Part("tower", Claim(Kind.RECORDED), nodes=("tower*",)),
        Part("oak", Claim(Kind.CONJECTURE), materials=("oak [old]",)),
        Part("top", Claim(Kind.CONJECTURE), outline=ell, heights=(0.1, np.inf)),
    ]
    view = View(ABOVE, FIELD, target.framebuffer, (0, 0, *target.size))
    with Renderer(Model(nodes, meshes), {}, SKY, detail=detail, evidence=parts) as renderer:
        before = draw(renderer, target, ABOVE)
        frame = Frame(FrameInput(0, ABOVE), (view,), legend=(Chip(Kind.FOUND, "."),))
        renderer.draw(Snapshot(0, Pose(), ABOVE), frame)
        picture = target.read().astype(int)
        assert np.array_equal(draw(renderer, target, ABOVE), before)
    expected = {
        (1.8, 0, 0.8): Kind.FOUND,
        (1.8, 0, 1.2): None,  # in the notch of the outline, and on the same triangle
        (-2.5, 0.2, -2.5): Kind.RECORDED,
        (0, 0.2, -2.5): None,  # the same mesh under another node
        (2.5, 0.2, -2.5): Kind.CONJECTURE,
        (-2, 0.2, 1.5): Kind.CONJECTURE,
    }
    assert {place: kind_of(at(picture, place, ABOVE)[:3]) for place in expected} == expected


@pytest.mark.parametrize("eye", EYES)
def test_colour_blind_eyes_tell_the_colours_apart(eye):
    seen = [np.clip(EYES[eye] @ (np.array(c) / 255) ** 2.2, 0, 1) ** (1 / 2.2) for c in PALETTE.values()]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2)) > 0.2


def test_a_long_source_wraps_within_its_caption():
    short, long = (caption_card("", "Hello.", 20, 300, chips=(Chip(None, "dig " * n),)) for n in (1, 40))
    assert long.shape[1] <= 300
    assert long.shape[0] > short.shape[0] > caption_card("", "Hello.", 20, 300).shape[0]


def test_fog_lamps_and_the_sun_change_at_once_and_look_as_in_a_visit(target):
    parts = box((-9, -1, -9), (0, 0, 9), GREY), box((0, -1, -9), (9, 0, 9), unlit(0.1, 0.1, 0.1))
    scene = Model((Node(mesh=0),), (Mesh("", (*parts, box((-2, 0, -1), (-1.5, 1, 1), GREY))),))
    lamp = Node(translation=(0, 1, 2), light=Light((0, 1, 0), 20, 4))
    murky = replace(SKY, sun=(1, 1, 0), fog_distance=12.0, fog_colour=(1.0, 0.0, 0.0))
    with Renderer(scene, {}, SKY, detail=PLAIN, adjustable=True) as renderer:
        clear = draw(renderer, target, ABOVE)
        renderer.adjust(murky, Model((lamp,), ()))
        changed = draw(renderer, target, ABOVE)
    with Renderer(replace(scene, nodes=(*scene.nodes, lamp)), {}, murky, detail=PLAIN) as renderer:
        assert np.abs(draw(renderer, target, ABOVE) - changed).mean() < 0.5
    far, kept = (2, 0, -3), 0.05 ** (np.linalg.norm((2, 4, 3)) / 12)
    assert at(changed, far, ABOVE)[2] == pytest.approx(at(clear, far, ABOVE)[2] * kept, abs=2)
    for x in (-0.5, 0.5):  # on a lit surface, and on one that carries its own light
        assert at(changed, (x, 0, 2), ABOVE)[1] > at(changed, (x, 0, -2), ABOVE)[1] + 15
