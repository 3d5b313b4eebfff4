"""Refuses a model that is too large from what its JSON states, before any mesh or clip is decoded."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from vrguide.assets import gltf_codes as codes
from vrguide.assets.gltf_accessors import element_count
from vrguide.assets.gltf_document import Document
from vrguide.assets.gltf_json import Entry
from vrguide.assets.model import Node
from vrguide.assets.placement import check_triangles
from vrguide.errors import InputError

_READ = ("POSITION", "NORMAL", "TEXCOORD_", "COLOR_0", "JOINTS_", "WEIGHTS_")


def check_budget(document: Document, nodes: Iterable[Node]) -> None:
    size = 0
    for accessor in _accessors(document):
        size += element_count(accessor) * codes.WIDTHS.get(accessor.text("type"), 1) * 4
    document.check_room(document.root, size)
    sizes = [
        sum(_triangles(document, part) for part in surfaces(mesh)) for mesh in document.entries("meshes")
    ]
    drawn = sum(sizes[node.mesh] for node in nodes if node.mesh is not None and node.visible)
    check_triangles(drawn, document.root.file)


def surfaces(mesh: Entry) -> list[Entry]:
    """Its primitives, less points, lines and those with no positions."""
    return [
        part
        for part in mesh.children("primitives")
        if part.choice("mode", range(codes.TRIANGLE_FAN + 1), codes.TRIANGLES) >= codes.TRIANGLES
        and "POSITION" in part.child("attributes")
    ]


def _accessors(document: Document) -> Iterator[Entry]:
    """Once for each use, since each is decoded. A wrong reference is left for the reader to judge."""
    for user, key in _uses(document):
        with suppress(InputError):
            yield document.follow(user, key, "accessors")


def _uses(document: Document) -> Iterator[tuple[Entry, str]]:
    for part in (part for mesh in document.entries("meshes") for part in surfaces(mesh)):
        yield part, "indices"
        for user in (part.child("attributes"), *part.children("targets")):
            yield from ((user, key) for key in user.fields if key.startswith(_READ))
    for skin in document.entries("skins"):
        yield skin, "inverseBindMatrices"
    for clip in document.entries("animations"):
        samplers = clip.children("samplers")
        for channel in clip.children("channels"):
            if "node" in channel.child("target"):
                sampler = samplers[channel.index("sampler", len(samplers))]
                yield from ((sampler, "input"), (sampler, "output"))


def _triangles(document: Document, part: Entry) -> int:
    user, key = (part, "indices") if "indices" in part else (part.child("attributes"), "POSITION")
    corners = document.follow(user, key, "accessors").whole("count")
    return corners // 3 if part.whole("mode", codes.TRIANGLES) == codes.TRIANGLES else max(corners - 2, 0)
