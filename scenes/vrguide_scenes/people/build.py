"""Builds a person: a dressed body on a VRM humanoid skeleton, with the 52 ARKit face shapes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vrguide.assets.model import Material, Mesh, Model, Morph, Node, Primitive, Skin
from vrguide.space import Floats, as_point
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people import skin, source
from vrguide_scenes.people.braids import braids
from vrguide_scenes.people.drape import Drape
from vrguide_scenes.people.expressions import face_shapes
from vrguide_scenes.people.eyes import eye_material, eyes
from vrguide_scenes.people.figure import Figure
from vrguide_scenes.people.garments import dress
from vrguide_scenes.people.gear import gird, scabbard_ends
from vrguide_scenes.people.hair import hair, hair_material
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.headwear import headwear
from vrguide_scenes.people.legwear import dress_legs
from vrguide_scenes.people.materials import TILES, TILING, braid
from vrguide_scenes.people.mouth import MOUTH, mouth
from vrguide_scenes.people.occlusion import Occluder
from vrguide_scenes.people.patch import Patch, join, linear
from vrguide_scenes.people.person import Person
from vrguide_scenes.people.skeleton import INDEX, JOINTS, SCABBARD
from vrguide_scenes.surfaces import vertex_normals

CREDIT = "Body and rig: MakeHuman and MPFB2 (CC0). Face shapes: Mika Suominen (CC0)."
LEAST_MOVEMENT = 8e-5  # metres; a face shape leaves out the vertices that it moves less
DUST = (0.42, 0.37, 0.3)


def build_person(person: Person, report: Callable[[str, float], None]) -> Model:
    """`report` is told what is being made, and the share of the work that is done."""
    report("Shaping the body", 0.0)
    figure = Figure(person)
    head, drape = Head(figure), Drape(figure)
    report("Cutting the clothes", 0.1)
    outfit = person.outfit
    clothes = dress(drape, outfit) + dress_legs(drape, outfit) + gird(drape, outfit)
    clothes += headwear(head)
    plaits = braids(head, drape) if person.hair.style == "braids" else []
    clothes += [patch for patch in plaits if patch.material != "hair"]
    report("Painting the skin", 0.3)
    face_canvas, limb_canvas, eyeballs = skin.face_canvas(head), skin.limb_canvas(head, drape), eyes(head)
    occluder = Occluder([*clothes, *eyeballs, face_canvas.patch, limb_canvas.patch])
    face, face_material = skin.paint_face(face_canvas, head, occluder)
    limbs, limb_material = skin.paint_limbs(limb_canvas, figure, occluder)
    limbs = skin.tucked_in(limbs, drape)
    report("Growing the hair", 0.75)
    patches = [face, limbs, *eyeballs, *mouth(head), *hair(head)]
    patches += [patch for patch in plaits if patch.material == "hair"]
    patches += [_worn(patch, figure, occluder) for patch in clothes]
    report("Rigging", 0.85)
    materials = [face_material, limb_material, eye_material(figure), MOUTH, hair_material(person.hair)]
    materials += [make() for name, make in TILING.items() if any(patch.material == name for patch in clothes)]
    materials += [braid(outfit)] if outfit.tunic.trim else []
    model = _assembled(drape, face_shapes(head), patches, materials)
    report("Rigging", 1.0)
    return model


def _worn(patch: Patch, figure: Figure, occluder: Occluder) -> Patch:
    """Dark in the creases, unevenly faded, and dusty towards the ground."""
    blotches = figure.noise(patch.positions, 0.09, 2)
    dust = 0.3 * smoothstep(0.3, 0, patch.positions[:, 1] + 0.05 * blotches)
    soot = figure.person.complexion.soot * 0.6 * smoothstep(-0.6, 1.5, blotches)
    light = (0.25 + 0.75 * occluder.openness(patch)) * (1 + 0.09 * blotches) * (1 - soot)
    return replace(patch, colours=mix(patch.colours, linear(DUST), dust)).shaded(light)


def _assembled(drape: Drape, shapes: list[Floats], patches: list[Patch], materials: list[Material]) -> Model:
    """One primitive for each material, in a mesh with face shapes and a mesh without."""
    face, body = [], []
    for material in materials:
        patch = join([patch for patch in patches if patch.material == material.name])
        if material.name in ("face", "mouth", "hair"):
            morphs = tuple(_morph(patch, shape) for shape in shapes)
            face.append(_primitive(patch, material, morphs))
        else:
            body.append(_primitive(patch, material, ()))
    meshes = Mesh("face", tuple(face), source.names("face")), Mesh("body", tuple(body))

    nodes, rig = _rig(drape)
    nodes += [Node(mesh.name, mesh=place, skin=0) for place, mesh in enumerate(meshes)]
    return Model(tuple(nodes), meshes, (rig,), copyright=CREDIT)


def _rig(drape: Drape) -> tuple[list[Node], Skin]:
    at, parents = dict(drape.figure.joints), {joint.name: joint.parent for joint in JOINTS}
    ends = []
    if drape.figure.person.outfit.sword:
        (at[SCABBARD], tip), parents[SCABBARD] = scabbard_ends(drape), "hips"
        ends.append(Node(SCABBARD + "Tip", INDEX[SCABBARD], as_point(tip - at[SCABBARD])))
    nodes = [
        Node(name, INDEX[parent] if parent else None, as_point(at[name] - (at[parent] if parent else 0)))
        for name, parent in parents.items()
    ]
    joint_from_mesh = np.tile(np.eye(4), (len(nodes), 1, 1))
    joint_from_mesh[:, :3, 3] = [-at[name] for name in parents]
    return nodes + ends, Skin(tuple(range(len(nodes))), joint_from_mesh)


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
