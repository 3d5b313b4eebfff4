"""The product's own models as the engines can read them, and a scene that says where each stands."""

import json
import math
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.frame.extras import LOOKING_DOWN, MODELS, VISITOR, Extra, Prompter, find_extras, peopled
from benchmarks.frame.wearing import HALF_FIELD
from vrguide.app.loading import Premises
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Channel, Clip, Mesh, Model, Morph, Node, Primitive
from vrguide.assets.placement import model_from_nodes
from vrguide.body.animation.turns import from_matrices
from vrguide.frame import EYE_HEIGHT, FrameInput
from vrguide.space import Floats, Pose, yaw_pitch_rotation, yaw_towards
from vrguide.visit.visit import Visit
from vrguide_devices.speech.service import SpeechService

_CLIP_RATE = 30
_CLIP_FRAMES = range(30, 75)  # in mid-walk and mid-sentence
_STILL = 1e-5


def write_models(premises: Premises, speech: SpeechService, folder: Path) -> None:
    assert premises.scenery
    folder.mkdir(parents=True, exist_ok=True)
    _renew(folder / "scenery.glb", write_glb(_as_seen(premises.scenery)))
    for name, (joints, morphs) in _performances(premises, speech).items():
        model = premises.characters[name]
        model = replace(
            model, clips=(_clip(model, joints, morphs),), meshes=tuple(map(_filled, model.meshes))
        )
        _renew(folder / _file_name(name), _without_sparse(write_glb(_under_one_root(model))))


def scene(extras: list[Extra]) -> dict[str, object]:
    """Each walks on the spot, half way along his beat."""
    x, y, z = VISITOR.position
    return {
        "eye": (x, y + EYE_HEIGHT, z),
        "pitch_deg": -math.degrees(LOOKING_DOWN),
        "field_deg": 2 * math.degrees(HALF_FIELD),
        "people": [
            {
                "file": _file_name(extra.model),
                "position": np.mean(extra.ends, axis=0).tolist(),
                "yaw_deg": math.degrees(yaw_towards(*extra.ends)),
            }
            for extra in extras
        ],
    }


def _renew(file: Path, data: bytes) -> None:
    """The engines import a file again only if it is newer than their copy."""
    if not (file.exists() and file.read_bytes() == data):
        file.write_bytes(data)


def _file_name(model: str) -> str:
    return model.partition(":")[2] + ".glb"


def _as_seen(scenery: Model) -> Model:
    """Neither engine reads draw ranges, so they get only the level of each thing that she sees. No lamps."""
    distances = np.linalg.norm(model_from_nodes(scenery)[:, :3, 3] - VISITOR.position, axis=1)
    nodes = []
    for node, distance in zip(scenery.nodes, distances, strict=True):
        near, far = node.draw_range or (0.0, math.inf)
        nodes.append(
            replace(node, light=None, mesh=node.mesh if node.visible and near <= distance < far else None)
        )
    used = sorted({node.mesh for node in nodes if node.mesh is not None})
    nodes = [node if node.mesh is None else replace(node, mesh=used.index(node.mesh)) for node in nodes]
    return replace(scenery, nodes=tuple(nodes), meshes=tuple(scenery.meshes[place] for place in used))


def _performances(premises: Premises, speech: SpeechService) -> dict[str, tuple[Floats, Floats]]:
    """For each model, (T, J, 4, 4) joints about his own feet and (T, M) weights, as the product moves him."""
    extras = find_extras(premises.venue.ground, len(MODELS))
    prompter = Prompter(extras)
    visit = Visit(peopled(premises, extras).venue, "en", None, 0, [prompter])
    joints: dict[str, list[Floats]] = {model: [] for model in MODELS}
    morphs: dict[str, list[Floats]] = {model: [] for model in MODELS}
    for frame in range(_CLIP_FRAMES.stop):
        prompter.prompt(visit)
        snapshot = visit.advance(FrameInput(frame / _CLIP_RATE, None, utterances=speech.collect(wait=True)))
        speech.request(snapshot.wanted)
        for pose in snapshot.actors if frame in _CLIP_FRAMES else ():
            if body := visit.troupe.bodies.get(pose.actor):
                own_from_site = Pose(body.position, yaw_pitch_rotation(body.yaw)).inverse().matrix()
                joints[pose.model].append(own_from_site @ pose.site_from_joint)
                morphs[pose.model].append(pose.morph_weights.copy())
    return {model: (np.array(joints[model]), np.array(morphs[model])) for model in MODELS}


def _clip(model: Model, joints: Floats, morphs: Floats) -> Clip:
    """A joint that keeps still has no channel."""
    # Panda3D's importer takes the next key for each frame. Keys that lay on its frames would come twice.
    times, skin = np.maximum(np.arange(len(joints)) - 0.5, 0) / _CLIP_RATE, list(model.skins[0].joints)
    world = np.repeat(model_from_nodes(model)[None], len(times), axis=0)
    world[:, skin] = joints
    channels = []
    for place, node in enumerate(model.nodes):
        if place in skin:
            local = (
                world[:, place]
                if node.parent is None
                else np.linalg.inv(world[:, node.parent]) @ world[:, place]
            )
            turns = from_matrices(local[:, :3, :3] / np.linalg.norm(local[:, :3, :3], axis=1, keepdims=True))
            turns *= np.where(turns @ node.rotation < 0, -1, 1)[:, None]
            if np.abs(turns - node.rotation).max() > _STILL:
                channels.append(Channel(place, "rotation", "LINEAR", times, turns))
            if np.abs(local[:, :3, 3] - node.translation).max() > _STILL:
                channels.append(Channel(place, "translation", "LINEAR", times, local[:, :3, 3]))
        if node.mesh is not None and (names := model.meshes[node.mesh].morph_names):
            weights = morphs[:, [model.morph_names.index(name) for name in names]]
            channels.append(Channel(place, "weights", "LINEAR", times, weights))
    return Clip("walk", tuple(channels))


def _filled(mesh: Mesh) -> Mesh:
    """Every morph gets an offset for every vertex, and a weight at rest."""

    def spread(part: Primitive, morph: Morph | None) -> Morph:
        offsets = np.zeros_like(part.positions)
        if morph:
            offsets[morph.vertices] = morph.positions
        return Morph(np.arange(len(offsets)), offsets)

    count = len(mesh.morph_names)
    parts = (
        replace(part, morphs=tuple(spread(part, morph) for morph in part.morphs or (None,) * count))
        for part in mesh.primitives
    )
    return replace(mesh, primitives=tuple(parts), morph_weights=(0.0,) * count)


def _under_one_root(model: Model) -> Model:
    """Or Panda3D draws no character, and says nothing. The root goes last, so that no number changes."""
    root = len(model.nodes)
    nodes = (replace(node, parent=root) if node.parent is None else node for node in model.nodes)
    return replace(model, nodes=(*nodes, Node("figure")))


def _without_sparse(glb: bytes) -> bytes:
    """Neither engine reads sparse morphs. Filled ones list every vertex, so their values will do."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document, binary = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    for accessor in document["accessors"]:
        if sparse := accessor.pop("sparse", None):
            accessor["bufferView"] = sparse["values"]["bufferView"]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return glb[:8] + struct.pack("<II4s", 20 + len(text) + len(binary), len(text), b"JSON") + text + binary
