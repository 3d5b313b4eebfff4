"""Reads glTF 2.0, as .glb or .gltf. Whatever is wrong with a file is one InputError."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.assets.gltf_accessors import read_floats
from vrguide.assets.gltf_budget import check_budget
from vrguide.assets.gltf_document import Document, read_file
from vrguide.assets.gltf_json import LARGEST_NUMBER, MAKE_SMALLER, Entry
from vrguide.assets.gltf_materials import read_materials
from vrguide.assets.gltf_meshes import read_mesh
from vrguide.assets.gltf_nodes import read_nodes
from vrguide.assets.model import Channel, Clip, Mesh, Model, Node, Skin
from vrguide.assets.placement import model_from_nodes
from vrguide.assets.vrm import read_expressions, read_humanoid
from vrguide.errors import InputError

_CHANNEL_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


def read_model(path: Path) -> Model:
    return parse_model(read_file(path, "Give the path of a .glb or .gltf file."), str(path), path.parent)


def parse_model(data: bytes, place: str, folder: Path | None = None) -> Model:
    """`place` names the data in messages. Files that it refers to must lie within `folder`."""
    try:
        return _model(Document(data, place, folder))
    except MemoryError:
        raise InputError(place, "this computer has too little memory for it", MAKE_SMALLER) from None


def _model(document: Document) -> Model:
    materials, nodes = read_materials(document), read_nodes(document)
    check_budget(document, nodes.values())
    meshes = [read_mesh(document, entry, materials) for entry in document.entries("meshes")]
    places = {number: place for place, number in enumerate(nodes)}
    skins = [_skin(document, entry, places) for entry in document.entries("skins")]
    for number, node in nodes.items():
        entry = document.entries("nodes")[number]
        _check_joints(entry, node, meshes, skins)
        nodes[number] = _with_own_weights(entry, node, meshes)
    model = Model(
        nodes=tuple(nodes.values()),
        meshes=tuple(meshes),
        skins=tuple(skins),
        copyright=document.root.child("asset").text("copyright"),
        humanoid=read_humanoid(document.root, places),
        expressions=read_expressions(document.root, nodes, meshes),
    )
    with np.errstate(over="ignore", invalid="ignore"):
        if not (np.abs(model_from_nodes(model)) <= LARGEST_NUMBER).all():
            raise document.root.error("its nodes' scales multiply to an absurd size")
    clips = [_clip(document, entry, model, places) for entry in document.entries("animations")]
    return replace(model, clips=tuple(clips))


def _skin(document: Document, entry: Entry, places: dict[int, int]) -> Skin:
    joints = tuple(places[number] for number in entry.indices("joints", len(places)))
    if not joints:
        raise entry.error("the skin has no joints")
    if "inverseBindMatrices" not in entry:
        return Skin(joints, np.tile(np.eye(4, dtype=np.float32), (len(joints), 1, 1)))
    columns = read_floats(document, entry, "inverseBindMatrices", [16])
    if len(columns) < len(joints):
        raise entry.error(f"it has {len(joints)} joints but only {len(columns)} inverse bind matrices")
    return Skin(joints, np.ascontiguousarray(columns[: len(joints)].reshape(-1, 4, 4).swapaxes(1, 2)))


def _check_joints(entry: Entry, node: Node, meshes: list[Mesh], skins: list[Skin]) -> None:
    if node.mesh is None or node.skin is None:
        return
    known = len(skins[node.skin].joints)
    for primitive in meshes[node.mesh].primitives:
        if primitive.joints is not None and primitive.joints.max() >= known:
            raise entry.error(f"its mesh uses joint {primitive.joints.max()}, but its skin has only {known}")


def _with_own_weights(entry: Entry, node: Node, meshes: list[Mesh]) -> Node:
    """A node that overrides its mesh's morph weights gets a mesh of its own, which shares the arrays."""
    if node.mesh is None or "weights" not in entry or not meshes[node.mesh].morph_names:
        return node
    mesh = meshes[node.mesh]
    meshes.append(replace(mesh, morph_weights=entry.numbers("weights", [0.0] * len(mesh.morph_names))))
    return replace(node, mesh=len(meshes) - 1)


def _clip(document: Document, entry: Entry, model: Model, places: dict[int, int]) -> Clip:
    samplers = entry.children("samplers")
    channels = []
    for channel in entry.children("channels"):
        target = channel.child("target")
        if "node" not in target or target.text("path") not in (*_CHANNEL_WIDTHS, "weights"):
            continue  # an extension's target
        node = places[target.index("node", len(places))]
        mesh = model.nodes[node].mesh
        morph_count = 0 if mesh is None else len(model.meshes[mesh].morph_names)
        if width := _CHANNEL_WIDTHS.get(target.text("path"), morph_count):
            sampler = samplers[channel.index("sampler", len(samplers))]
            channels.append(_channel(document, sampler, target, node, width))
    return Clip(entry.text("name"), tuple(channels))


def _channel(document: Document, sampler: Entry, target: Entry, node: int, width: int) -> Channel:
    path = target.choice("path", (*_CHANNEL_WIDTHS, "weights"))
    interpolation = sampler.choice("interpolation", ("STEP", "LINEAR", "CUBICSPLINE"), "LINEAR")
    times = read_floats(document, sampler, "input", [1])[:, 0]
    if (np.diff(times) < 0).any():
        raise sampler.error("its times run backwards")
    values = read_floats(document, sampler, "output", [_CHANNEL_WIDTHS.get(path, 1)])
    shape = (len(times), 3, width) if interpolation == "CUBICSPLINE" else (len(times), width)
    if values.size != np.prod(shape):
        raise sampler.error(f"its {len(times)} times need {np.prod(shape)} numbers, but it has {values.size}")
    return Channel(node, path, interpolation, times, values.reshape(shape))
