"""The steps of an import, in order."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Model, Node, Primitive
from vrguide.assets.placement import bounds, drawn_triangles
from vrguide.authoring.scans import looks, mending
from vrguide.authoring.scans.assembly import assembled, site_from_model, under_one_root, with_materials
from vrguide.authoring.scans.axes import settle_axes
from vrguide.authoring.scans.job import Imported, Options, Progress
from vrguide.authoring.scans.pictures import fitted
from vrguide.authoring.scans.reading import read_source
from vrguide.authoring.scans.reduction import within_budget
from vrguide.authoring.scans.source import MATT, Part, Source, count_triangles, moved, only
from vrguide.authoring.scans.welding import shape_of, welded
from vrguide.site.scan import Scan
from vrguide.space import ORIGIN, as_point


def convert(path: Path, target: Path, options: Options, progress: Progress) -> Imported:
    progress("Reading the model", 0.0)
    source = read_source(path, target.parent)
    scan = settle_axes(path.name, source, options)
    progress("Fitting the textures", 0.25)
    materials = fitted({part.primitive.material for part in source.parts}, options.most_pixels, source.notes)
    source.parts = [
        Part(part.node, replace(_placed(part, scan), material=materials[part.primitive.material]))
        for part in source.parts
    ]
    source.whole = source.whole and with_materials(source.whole, materials)
    if source.whole and any(not (n.solid and n.visible) or n.draw_range for n in source.whole.nodes):
        # It says what collides or has levels of detail: it was made for a site, and needs no mending.
        model = looks.shaded(under_one_root(source.whole, scan), options.look, scanned=False)
    else:
        model = _mended(source, scan, options, progress)
    progress("Writing the model", 0.97)
    target.write_bytes(write_glb(model))
    low, high = bounds(model)
    progress("Done", 1.0)
    return Imported(scan, (as_point(low), as_point(high)), drawn_triangles(model), tuple(source.notes))


def _placed(part: Part, scan: Scan) -> Primitive:
    placed = moved(part.primitive, site_from_model(scan))
    uvs = tuple(np.nan_to_num(each).clip(-1e6, 1e6) for each in placed.uvs)
    return replace(placed, positions=placed.positions.astype(np.float32), uvs=uvs)


def _mended(source: Source, scan: Scan, options: Options, progress: Progress) -> Model:
    progress("Looking for holes and stray pieces", 0.3)
    notes, look, shape = source.notes, options.look, shape_of(source.parts)
    strays, specks = mending.loose_pieces(shape, scanned=True)
    scanned = looks.is_scanned(replace(shape, triangles=shape.triangles[~strays]))
    if not scanned:
        strays, specks = mending.loose_pieces(shape, scanned=False)
    if strays.any():
        notes.append(f"Stray triangles, far from the rest, were left out: {strays.sum():,}.")
    heavy = len(shape.triangles) > options.most_triangles
    if look == "auto" and scanned and looks.is_photographed([part.primitive for part in source.parts]):
        look = "unlit"
        notes.append("The scan is shown in the light that it was photographed in. --look lit adds the sun.")
    source.parts = parts = [_welded(p, scanned=scanned, heavy=heavy) for p in only(source.parts, ~strays)]
    patches = _patches(parts, notes)
    unseen: list[Part] = []
    if not scanned:  # a modeller may mean a hole to be seen
        unseen, patches = [replace(part, node=Node("patches", visible=False)) for part in patches], []
    if source.whole and scan.origin == ORIGIN and not (scanned or heavy or strays.any()):
        return looks.shaded(under_one_root(source.whole, scan, unseen), look, scanned=False)
    progress("Deriving the collision", 0.4)
    collision = _collision(only(parts, ~specks[~strays]) + patches) if scanned else []
    parts = parts + patches
    if count_triangles(parts) > options.most_triangles:
        parts = within_budget(
            parts, options, lambda done: progress("Reducing the triangles", 0.5 + 0.4 * done), scanned=scanned
        )
        notes.append(_reduction_note(count_triangles(parts), options.most_triangles))
    if scanned and look != "unlit":
        parts = [Part(part.node, looks.with_smooth_normals(part.primitive)) for part in parts]
    model = assembled(parts + collision + unseen, source, scan)
    if collision:
        model = replace(model, nodes=tuple(replace(node, solid=not node.visible) for node in model.nodes))
    return looks.shaded(model, look, scanned=scanned)


def _welded(part: Part, *, scanned: bool, heavy: bool) -> Part:
    """Normals that part most vertices would forbid reduction. Without them, a surface is shaded flat."""
    if not scanned:
        whole = welded(part.primitive)
        if not heavy or len(whole.positions) < len(whole.triangles):
            return Part(part.node, whole)
    return Part(part.node, welded(replace(part.primitive, normals=None)))


def _patches(parts: list[Part], notes: list[str]) -> list[Part]:
    shape = shape_of(parts)
    edges, holes = mending.floor_patches(shape)
    if not len(edges):
        return []
    colours = np.concatenate([looks.vertex_colours(part.primitive) for part in parts])
    patch = mending.patch_over(shape.positions[edges], colours[edges], holes)
    notes.append(f"Small holes in level surfaces were patched, to be walked over: {holes.max() + 1:,}.")
    return [Part(Node("patches"), welded(replace(patch, material=replace(MATT, name="patches"))))]


def _collision(parts: list[Part]) -> list[Part]:
    solid = [part for part in parts if part.primitive.material.alpha_mode == "OPAQUE"]
    if solid and len((smooth := mending.collision_shape(shape_of(solid))).triangles):
        return [Part(Node("collision", visible=False), smooth)]
    return []


def _reduction_note(left: int, most: int) -> str:
    if left <= most:
        return f"The model was reduced to {left:,} triangles, to suit a headset."
    return (
        f"The model is in so many pieces that it could be reduced only to {left:,} triangles, not {most:,}. "
        "If a headset stutters, leave out fine details in the program that made it."
    )
