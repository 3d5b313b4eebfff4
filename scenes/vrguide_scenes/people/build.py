"""Builds a person: a dressed body on a VRM humanoid skeleton, with the 52 ARKit face shapes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vrguide.assets.model import Material, Mesh, Model, Morph, Node, Primitive, Skin
from vrguide.space import Floats, as_point
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people import skin, source
from vrguide_scenes.people.drape import Drape
from vrguide_scenes.people.eyes import eye_material, eyes
from vrguide_scenes.people.figure import Figure
from vrguide_scenes.people.garments import dress
from vrguide_scenes.people.gear import gird
from vrguide_scenes.people.hair import hair, hair_material
from vrguide_scenes.people.hammer import clenched, hammer
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.helmet import helmet
from vrguide_scenes.people.legwear import dress_legs
from vrguide_scenes.people.materials import TILES, TILING
from vrguide_scenes.people.mouth import MOUTH, mouth
from vrguide_scenes.people.occlusion import Occluder
from vrguide_scenes.people.patch import Patch, join, linear
from vrguide_scenes.people.person import Person
from vrguide_scenes.people.skeleton import INDEX, JOINTS
from vrguide_scenes.surfaces import vertex_normals

CREDIT = "Body and rig: MakeHuman and MPFB2 (CC0). Face shapes: Mika Suominen (CC0)."
LEAST_MOVEMENT = 8e-5  # metres; a face shape leaves out the vertices that it moves less
# Gains in x, y and z. As drawn, "oo" is lost in a beard and "th" stays behind the lower teeth.
EMPHASIS = {
    "mouthPucker": np.array([1.55, 1, 1.15]),
    "mouthFunnel": np.array([1.3, 1, 1]),
    "tongueOut": np.array([1, -0.5, 1.5]),
}
DUST = (0.42, 0.37, 0.3)


def build_person(person: Person, report: Callable[[str, float], None]) -> Model:
    """`report` is told what is being made, and the share of the work that is done."""
    report("Shaping the body", 0.0)
    figure = Figure(person)
    head, drape = Head(figure), Drape(figure)
    report("Cutting the clothes", 0.1)
    outfit = person.outfit
    clothes = dress(drape, outfit) + dress_legs(drape, outfit) + gird(drape, outfit)
    clothes += helmet(head) if outfit.helmet else []
    report("Painting the skin", 0.3)
    face_canvas, limb_canvas, eyeballs = skin.face_canvas(head), skin.limb_canvas(head, drape), eyes(head)
    occluder = Occluder([*clothes, *eyeballs, face_canvas.patch, limb_canvas.patch])
    face, face_material = skin.paint_face(face_canvas, head, occluder)
    limbs, limb_material = skin.paint_limbs(limb_canvas, figure, occluder)
    limbs = clenched(limbs, figure) if outfit.hammer else limbs
    report("Growing the hair", 0.75)
    patches = [face, limbs, *eyeballs, *mouth(head), *hair(head)]
    patches += [_worn(patch, figure, occluder) for patch in clothes]
    patches += hammer(figure) if outfit.hammer else []
    report("Rigging", 0.85)
    materials = [face_material, limb_material, eye_material(figure), MOUTH, hair_material(person.hair)]
    materials += [make() for name, make in TILING.items() if any(patch.material == name for patch in clothes)]
    model = _assembled(figure, patches, materials)
    report("Rigging", 1.0)
    return model


def _worn(patch: Patch, figure: Figure, occluder: Occluder) -> Patch:
    """Dark in the creases, unevenly faded, and dusty towards the ground."""
    blotches = figure.noise(patch.positions, 0.09, 2)
    dust = 0.3 * smoothstep(0.3, 0, patch.positions[:, 1] + 0.05 * blotches)
    soot = figure.person.complexion.soot * 0.6 * smoothstep(-0.6, 1.5, blotches)
    light = (0.25 + 0.75 * occluder.openness(patch)) * (1 + 0.09 * blotches) * (1 - soot)
    return replace(patch, colours=mix(patch.colours, linear(DUST), dust)).shaded(light)


def _assembled(figure: Figure, patches: list[Patch], materials: list[Material]) -> Model:
    """One primitive for each material, in a mesh with face shapes and a mesh without."""
    names = source.names("face")
    shapes = [source.target("face", name) * figure.scale * EMPHASIS.get(name, 1) for name in names]
    face, body = [], []
    for material in materials:
        patch = join([patch for patch in patches if patch.material == material.name])
        if material.name in ("face", "mouth", "hair"):
            morphs = tuple(_morph(patch, shape) for shape in shapes)
            face.append(_primitive(patch, material, morphs))
        else:
            body.append(_primitive(patch, material, ()))
    meshes = Mesh("face", tuple(face), names), Mesh("body", tuple(body))

    nodes, joint_from_mesh = [], np.tile(np.eye(4), (len(JOINTS), 1, 1))
    for place, (name, parent, _) in enumerate(JOINTS):
        offset = figure.joints[name] - (figure.joints[parent] if parent else 0)
        nodes.append(Node(name, INDEX[parent] if parent else None, as_point(offset)))
        joint_from_mesh[place, :3, 3] = -figure.joints[name]
    nodes += [Node(mesh.name, mesh=place, skin=0) for place, mesh in enumerate(meshes)]
    return Model(tuple(nodes), meshes, (Skin(tuple(INDEX.values()), joint_from_mesh),), copyright=CREDIT)


def _primitive(patch: Patch, material: Material, morphs: tuple[Morph, ...]) -> Primitive:
    joints = np.argsort(-patch.weights, axis=1, kind="stable")[:, :4]
    weights = np.maximum(np.take_along_axis(patch.weights, joints, axis=1), 0)
    colours = np.clip(patch.colours, 0, 1)
    # What is painted dark for its depth must not reflect the sky either.
    sky = np.sqrt(colours.max(axis=1)) if material.alpha_occludes else np.ones(len(colours))
    return Primitive(
        patch.positions.astype(np.float32),
        patch.triangles,
        material,
        patch.normals.astype(np.float32),
        ((patch.uvs / TILES.get(material.name, 1)).astype(np.float32),),
        np.column_stack([colours, sky]).astype(np.float32),
        joints * (weights > 0),
        (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32),
        morphs,
    )


def _morph(patch: Patch, shape: Floats) -> Morph:
    offsets = patch.anchors @ shape
    moved = np.abs(offsets).max(axis=1) > LEAST_MOVEMENT
    turns = None
    if patch.material == "face":
        near = patch.triangles[moved[patch.triangles].any(axis=1)]
        turns = vertex_normals(patch.positions + offsets, near) - vertex_normals(patch.positions, near)
        turns = turns[moved].astype(np.float32)
    return Morph(np.flatnonzero(moved), offsets[moved].astype(np.float32), turns)
