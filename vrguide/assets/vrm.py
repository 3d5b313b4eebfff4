"""Reads the humanoid and the expressions of VRM 0.x, VRM 1.0 and VRM animation files, in 1.0's terms."""

from collections.abc import Iterator, Sequence

from vrguide.assets.gltf_json import Entry
from vrguide.assets.model import Expression, Mesh, Node

_OLD_THUMB = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_OLD_PRESETS = {
    "a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh", "blink_l": "blinkLeft", "blink_r": "blinkRight",
    "joy": "happy", "sorrow": "sad", "fun": "relaxed",
}  # fmt: skip


def read_humanoid(root: Entry, places: dict[int, int]) -> tuple[tuple[str, int], ...]:
    """`places` takes a node's number in the file to its place in the model."""
    found = {}
    for entry in root.extension("VRM").child("humanoid").children("humanBones"):
        if entry.number("node", -1) >= 0:  # some exporters list absent bones with -1
            bone = entry.text("bone")
            part = bone.removeprefix("left").removeprefix("right")
            found[bone.replace(part, _OLD_THUMB.get(part, part))] = entry
    for extension in ("VRMC_vrm", "VRMC_vrm_animation"):
        listed = root.extension(extension).child("humanoid").child("humanBones")
        found |= {bone: listed.child(bone) for bone in listed.fields if "node" in listed.child(bone)}
    return tuple((bone, places[entry.index("node", len(places))]) for bone, entry in found.items())


def read_expressions(root: Entry, nodes: dict[int, Node], meshes: Sequence[Mesh]) -> tuple[Expression, ...]:
    """`nodes` are by their numbers in the file. A bind to a morph target that is not there is left out."""
    return tuple(
        Expression(name, meshes[mesh].morph_names[int(target)], weight)
        for name, mesh, target, weight in _binds(root, nodes)
        if mesh is not None and 0 <= mesh < len(meshes) and 0 <= target < len(meshes[mesh].morph_names)
    )


def _binds(root: Entry, nodes: dict[int, Node]) -> Iterator[tuple[str, int | None, float, float]]:
    for group in root.extension("VRM").child("blendShapeMaster").children("blendShapeGroups"):
        preset = group.text("presetName").lower()
        name = group.text("name") if preset in ("", "unknown") else _OLD_PRESETS.get(preset, preset)
        for bind in group.children("binds"):
            yield (
                name,
                int(bind.number("mesh", -1)),
                bind.number("index", -1),
                bind.number("weight", 100) / 100,
            )
    for kind in ("preset", "custom"):
        listed = root.extension("VRMC_vrm").child("expressions").child(kind)
        for name in listed.fields:
            for bind in listed.child(name).children("morphTargetBinds"):
                mesh = nodes[bind.index("node", len(nodes))].mesh
                yield name, mesh, bind.number("index", -1), bind.number("weight", 1)
