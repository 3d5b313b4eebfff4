"""The cast, and the extremes that a description allows: no holes, and no limb through the cloth."""

from dataclasses import replace

import numpy as np
import pytest
from embreex import mesh_construction, rtcore_scene

from tests.body.stage import Stage, Stairs, World
from vrguide.assets.gltf_reader import parse_model
from vrguide.bml.actions import Locomotion, Posture
from vrguide.body.skeleton import Skeleton
from vrguide.space import unit
from vrguide_scenes.bundled import described_bytes, model_bytes
from vrguide_scenes.people.cast import CAST, KING, WOMAN
from vrguide_scenes.people.drape import TUNIC_LIFT, Drape
from vrguide_scenes.people.figure import Figure
from vrguide_scenes.people.legwear import dress_legs
from vrguide_scenes.people.patch import edges, join
from vrguide_scenes.people.person import OLDEST, SHORTEST, TALLEST, YOUNGEST, Tunic

pytestmark = pytest.mark.slow

CLOTH = (0.4, 0.3, 0.2)
EXTREMES = {
    "slightest": replace(
        WOMAN,
        height=SHORTEST,
        age=YOUNGEST,
        weight=-1,
        muscle=0,
        ancestry="asian",
        outfit=replace(WOMAN.outfit, tunic=Tunic(CLOTH, "calf", True, True), apron=CLOTH, hood=CLOTH),
    ),
    "largest": replace(
        KING,
        height=TALLEST,
        age=OLDEST,
        weight=1,
        muscle=1,
        ancestry="african",
        outfit=replace(KING.outfit, tunic=Tunic(CLOTH, "ankle"), hauberk=True, sword=True),
    ),
}


class Bench(Stairs):
    def level(self, z):
        return 0.44 if z < -0.28 else 0.0


@pytest.fixture(scope="module", params=[*CAST, *EXTREMES])
def dressed(request):
    name = request.param
    person = (CAST | EXTREMES)[name]
    data = model_bytes(name) if name in CAST else described_bytes(person)
    return Drape(Figure(person)), parse_model(data, name)


def distances(corners, origins, directions):
    """To the first of the (T, 3, 3) triangles along each ray; huge for a miss."""
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, corners.astype(np.float32))
    return scene.run(origins.astype(np.float32), unit(directions).astype(np.float32), query="DISTANCE")


def surfaces(model, wanted):
    parts = [part for mesh in model.meshes for part in mesh.primitives if wanted(part.material.name)]
    return np.concatenate([part.positions[part.triangles] for part in parts])


def skinned(patch, model, site_from_joint):
    moves = (site_from_joint @ model.skins[0].joint_from_mesh)[:, :3]
    blended = np.einsum("nj,jab->nab", patch.weights[:, : len(moves)], moves)
    return np.einsum("nab,nb->na", blended[..., :3], patch.positions) + blended[..., 3]


def test_every_part_of_the_body_is_either_shown_or_covered(dressed):
    drape, model = dressed
    body = drape.figure.group("body")
    x, y, _ = body.positions.T
    open_below = (y < drape.belt) & (np.abs(x) < 0.25) & (body.normals[:, 1] < -0.2)  # a skirt has no floor
    points, outwards = body.positions[~open_below] + 1e-4, body.normals[~open_below]  # off the seams
    solid = surfaces(model, lambda name: name != "hair")
    covered, shown = distances(solid, points, outwards) < 1, distances(solid, points, -outwards) < 0.03
    assert points[~covered & ~shown].round(2).tolist() == []


def test_no_skin_shows_through_the_shoulders_or_the_sleeves(dressed):
    drape, model = dressed
    (skin,) = (part for part in model.meshes[1].primitives if part.material.name == "limbs")
    cuff = 1.15 if drape.figure.person.outfit.tunic.rolled_sleeves else 1.85
    under = (drape.below_neckline(skin.positions) > 0.012) & (drape.sleeve(skin.positions) < cuff)
    assert under.sum() > 20
    cloth = surfaces(model, lambda name: name not in ("limbs", "face", "hair"))
    bare = distances(cloth, skin.positions[under], skin.normals[under]) > 0.2
    assert skin.positions[under][bare].astype(float).round(2).tolist() == []


@pytest.mark.parametrize(
    ("action", "ground", "seconds"),
    [
        pytest.param(Locomotion("far"), Stairs(riser=0), 3, id="walking"),
        pytest.param(Locomotion("far"), Stairs(), 6, id="on stairs"),
        pytest.param(Posture("SITTING", shift=True), Bench(), 3, id="on a bench"),
        pytest.param(Posture("SITTING", shift=True), Stairs(), 4, id="on the ground"),
    ],
)
def test_no_leg_comes_through_the_skirt(dressed, action, ground, seconds):
    drape, model = dressed
    skirt = drape.skirt(drape.belt, drape.hem, TUNIC_LIFT)
    legs = join(dress_legs(drape, drape.figure.person.outfit))
    ends = edges(legs.triangles)[0]
    world = World(targets={"far": (0.0, 0.0, 9.0)}, ground=ground)
    stage = Stage(world, skeleton=Skeleton.from_model(model, "model"), watch=False)
    stage.start(action)
    while stage.time < seconds:
        stage.run(0.15)
        joints = stage.body.pose(stage.time)[0]
        posed = legs.moved_to(skinned(legs, model, joints))
        cloth, (start, end) = skinned(skirt, model, joints)[skirt.triangles], posed.positions[ends.T]
        through = np.unique(ends[distances(cloth, start, end - start) < np.linalg.norm(end - start, axis=1)])
        through = through[legs.positions[through, 1] > drape.hem + 0.04]  # the hem itself may ride up
        # A calf may sink into the cloth behind a bent knee, as long as the fold hides it.
        bare = distances(cloth, posed.positions[through], posed.normals[through]) > 1
        assert legs.positions[through[bare]].round(2).tolist() == [], stage.time
