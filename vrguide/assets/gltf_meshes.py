"""Reads meshes. Strips and fans become triangles; points and lines are left out."""

from itertools import count, takewhile

import numpy as np

from vrguide.assets import gltf_codes as codes
from vrguide.assets.gltf_accessors import read_floats, read_indices
from vrguide.assets.gltf_budget import surfaces
from vrguide.assets.gltf_compression import DRACO, unpack_draco
from vrguide.assets.gltf_document import Document
from vrguide.assets.gltf_json import Entry
from vrguide.assets.model import Material, Mesh, Morph, Primitive
from vrguide.space import Floats, Ints

_INFLUENCES = 4
_UNSIGNED_INT = 5125


def read_mesh(document: Document, entry: Entry, materials: list[Material]) -> Mesh:
    parts = entry.children("primitives")
    morph_count = max((len(part.children("targets")) for part in parts), default=0)
    primitives = [
        _primitive(document, _unpacked(document, part), materials, morph_count) for part in surfaces(entry)
    ]
    return Mesh(
        name=entry.text("name"),
        primitives=tuple(each for each in primitives if len(each.triangles)),
        morph_names=_morph_names(entry, parts, morph_count),
        morph_weights=entry.numbers("weights", [0.0] * morph_count)
        if morph_count and "weights" in entry
        else (),
    )


def _unpacked(document: Document, entry: Entry) -> Entry:
    """A primitive that Draco has packed, as a plain one."""
    packed, attributes = entry.extension(DRACO), entry.child("attributes")
    if not packed.fields or "bufferView" in document.follow(attributes, "POSITION", "accessors"):
        return entry
    data = document.view_bytes(document.follow(packed, "bufferView", "bufferViews"))
    triangles, values = unpack_draco(packed, data)
    plain = {
        name: document.add_accessor(document.follow(attributes, name, "accessors"), values[name])
        for name in values
        if name in attributes
    }
    indices = Entry({"type": "SCALAR", "componentType": _UNSIGNED_INT}, packed.file, packed.path)
    fields = {
        "attributes": attributes.fields | plain,
        "indices": document.add_accessor(indices, triangles.reshape(-1, 1)),
        "mode": codes.TRIANGLES,
    }
    return Entry(entry.fields | fields, entry.file, entry.path)


def _morph_names(entry: Entry, parts: list[Entry], morph_count: int) -> tuple[str, ...]:
    """glTF has no field for them: exporters use the extras of the mesh, or of its primitives."""
    for holder in (entry, *parts):
        if isinstance(holder.extras().fields.get("targetNames"), list):
            names = holder.extras().texts("targetNames")
            if len(set(names)) == len(names) == morph_count:
                return tuple(names)
    return tuple(f"{entry.path}.targets[{place}]" for place in range(morph_count))


def _primitive(document: Document, entry: Entry, materials: list[Material], morph_count: int) -> Primitive:
    attributes = entry.child("attributes")
    positions = read_floats(document, attributes, "POSITION", [3])

    def attribute(name: str, *widths: int) -> Floats:
        return _per_vertex(document, attributes, name, widths, len(positions))

    colours = attribute("COLOR_0", 3, 4) if "COLOR_0" in attributes else None
    if colours is not None and colours.shape[1] == 3:
        colours = np.pad(colours, [(0, 0), (0, 1)], constant_values=1)
    joints, weights = _influences(document, attributes, len(positions))
    targets = entry.children("targets")
    if targets and len(targets) != morph_count:
        raise entry.error(f"it has {len(targets)} morph targets, but another primitive has {morph_count}")
    morphs = tuple(_morph(document, target, len(positions)) for target in targets)
    material = entry.optional_index("material", len(materials))
    return Primitive(
        positions=positions,
        triangles=_triangles(document, entry, len(positions)),
        material=Material() if material is None else materials[material],
        normals=attribute("NORMAL", 3) if "NORMAL" in attributes else None,
        uvs=tuple(attribute(f"TEXCOORD_{place}", 2) for place in _sets(attributes, "TEXCOORD")),
        colours=colours,
        joints=joints,
        weights=weights,
        morphs=morphs if any(len(morph.vertices) for morph in morphs) else (),
    )


def _sets(attributes: Entry, name: str) -> list[int]:
    return list(takewhile(lambda place: f"{name}_{place}" in attributes, count()))


def _per_vertex(document: Document, user: Entry, name: str, widths: tuple[int, ...], vertices: int) -> Floats:
    values = read_floats(document, user, name, widths)
    if len(values) != vertices:
        raise user.error(f"{name} has {len(values)} values for {vertices} vertices")
    return values


def _triangles(document: Document, entry: Entry, vertices: int) -> Ints:
    order = read_indices(document, entry, "indices", 1)[:, 0] if "indices" in entry else np.arange(vertices)
    if order.max() >= vertices:
        raise entry.error(f"a triangle uses vertex {order.max()}, but there are only {vertices}")
    order = order.astype(np.int32)
    mode = entry.whole("mode", codes.TRIANGLES)
    if mode == codes.TRIANGLES:
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    step = np.arange(max(0, len(order) - 2))
    if mode == codes.TRIANGLE_STRIP:
        return order[np.stack([step, step + 1 + step % 2, step + 2 - step % 2], axis=1)]
    return order[np.stack([step + 1, step + 2, np.zeros_like(step)], axis=1)]


def _influences(document: Document, attributes: Entry, vertices: int) -> tuple[Ints | None, Floats | None]:
    """Each vertex's four strongest joints, with weights that sum to one."""
    sets = _sets(attributes, "JOINTS")
    if not sets:
        return None, None
    joint_sets = [read_indices(document, attributes, f"JOINTS_{place}", _INFLUENCES) for place in sets]
    if any(len(each) != vertices for each in joint_sets):
        raise attributes.error(f"JOINTS does not have a value for each of the {vertices} vertices")
    joints = np.hstack(joint_sets)
    weights = np.hstack(
        [_per_vertex(document, attributes, f"WEIGHTS_{s}", (4,), vertices) for s in sets]
    ).clip(0)
    if len(sets) > 1:
        strongest = np.argsort(-weights, axis=1, kind="stable")[:, :_INFLUENCES]
        joints, weights = np.take_along_axis(joints, strongest, 1), np.take_along_axis(weights, strongest, 1)
    weights[weights.sum(axis=1) < 1e-6, 0] = 1
    return np.where(weights > 0, joints, 0), weights / weights.sum(axis=1, keepdims=True)


def _morph(document: Document, target: Entry, vertices: int) -> Morph:
    normals = _per_vertex(document, target, "NORMAL", (3,), vertices) if "NORMAL" in target else None
    if "POSITION" in target:
        positions = _per_vertex(document, target, "POSITION", (3,), vertices)
    else:
        document.reserve(target, vertices * 12)
        positions = np.zeros((vertices, 3), np.float32)
    moved = np.flatnonzero(positions.any(axis=1) | (normals is not None and normals.any(axis=1)))
    return Morph(moved, positions[moved], None if normals is None else normals[moved])
