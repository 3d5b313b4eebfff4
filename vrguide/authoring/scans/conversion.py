"""The steps of an import, in order."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.assets.gltf_json import LARGEST_NUMBER
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Material, Model, Node, Primitive
from vrguide.assets.placement import bounds, drawn_triangles
from vrguide.authoring.scans import mending
from vrguide.authoring.scans.assembly import assembled, site_from_model, under_one_root, with_materials
from vrguide.authoring.scans.assimp import read_with_assimp
from vrguide.authoring.scans.axes import settle_axes
from vrguide.authoring.scans.gltf import read_gltf
from vrguide.authoring.scans.job import SUFFIXES, Imported, Options, Progress
from vrguide.authoring.scans.looks import is_photographed, is_scanned, vertex_colours, with_smooth_normals
from vrguide.authoring.scans.pictures import fitted
from vrguide.authoring.scans.ply import read_ply
from vrguide.authoring.scans.reduction import within_budget
from vrguide.authoring.scans.source import MATT, Part, Source, moved, point_cloud, with_triangles
from vrguide.authoring.scans.welding import joined, welded
from vrguide.errors import InputError
from vrguide.site.scan import Scan
from vrguide.space import ORIGIN, Bools, as_point

_POINT_CLOUDS = (".las", ".laz", ".e57", ".xyz", ".pts", ".ptx", ".pcd", ".splat", ".spz")


def convert(path: Path, target: Path, options: Options, progress: Progress) -> Imported:
    progress("Reading the model", 0.0)
    source = _read(path, target.parent)
    count = _triangles(source.parts)
    scan = settle_axes(path.name, source, options)
    source.parts = [_placed(part, scan) for part in source.parts]
    progress("Fitting the textures", 0.25)
    materials = fitted({part.primitive.material for part in source.parts}, options.most_pixels, source.notes)
    source.parts = [_changed(part, material=materials[part.primitive.material]) for part in source.parts]
    progress("Looking for holes and stray pieces", 0.3)
    model = _rebuilt(source, scan, options, progress, materials)
    progress("Writing the model", 0.97)
    target.write_bytes(write_glb(model))
    low, high = bounds(model)
    progress("Done", 1.0)
    return Imported(scan, (as_point(low), as_point(high)), count, drawn_triangles(model), tuple(source.notes))


def _read(path: Path, scratch: Path) -> Source:
    suffix = path.suffix.lower()
    if suffix in _POINT_CLOUDS:
        raise point_cloud(path)
    if suffix not in SUFFIXES:
        remedy = "Unpack it first." if suffix == ".zip" else f"Give one of: {', '.join(SUFFIXES)}."
        raise InputError(path, "this is not a kind of model that can be imported", remedy)
    with np.errstate(all="ignore"):  # what is not a number is weeded out below
        if suffix in (".glb", ".gltf"):
            source = read_gltf(path)
        else:
            source = read_ply(path) if suffix == ".ply" else read_with_assimp(path, scratch)
    sound = [(np.abs(part.primitive.positions) <= LARGEST_NUMBER).all(axis=1) for part in source.parts]
    kept = [ok[part.primitive.triangles].all(axis=1) for part, ok in zip(source.parts, sound, strict=True)]
    wanted = np.concatenate([np.zeros(0, bool), *kept])
    if not wanted.any():
        raise point_cloud(path)
    if not wanted.all():
        source.notes.append(f"{(~wanted).sum():,} triangles with impossible coordinates were left out.")
    source.parts = _only(source.parts, wanted)
    return source


def _rebuilt(
    source: Source, scan: Scan, options: Options, progress: Progress, materials: dict[Material, Material]
) -> Model:
    count, shape = _triangles(source.parts), _shape(source.parts)
    # A model that says what collides was made for a site, and is neither a scan nor in need of mending.
    authored = any(not (p.node.solid and p.node.visible) or p.node.draw_range for p in source.parts)
    scanned = not authored and is_scanned(shape)
    unlit = options.look == "unlit" or (
        options.look == "auto" and scanned and is_photographed([part.primitive for part in source.parts])
    )
    heavy = count > options.most_triangles and not authored
    strays, specks = (np.zeros(count, bool),) * 2 if authored else mending.loose_pieces(shape)
    if strays.any():
        source.notes.append(f"{strays.sum():,} stray triangles, far from the rest, were left out.")
    parts = _only(source.parts, ~strays)
    bare = unlit or heavy  # normals would only hinder welding
    source.parts = parts = [_welded(part, bare) for part in parts]
    patches = [] if authored else _patches(parts, source.notes)
    if source.whole and scan.origin == ORIGIN and not (scanned or heavy or patches or strays.any()):
        model = with_materials(under_one_root(source.whole, scan), materials)
        return _shaded(model, options, unlit=unlit, scanned=False)
    collision = []
    if scanned:
        progress("Deriving the collision", 0.4)
        solid = [
            part for part in _only(parts, ~specks[~strays]) if part.primitive.material.alpha_mode == "OPAQUE"
        ]
        if solid and len((smooth := mending.collision_shape(_shape(solid + patches))).triangles):
            collision = [Part(Node("collision", visible=False), smooth)]
    parts += patches
    if heavy or _triangles(parts) > options.most_triangles >= count:
        parts = _reduced(parts, options, progress, source.notes)
    if not unlit and (scanned or heavy):
        parts = [
            p if p.primitive.normals is not None else Part(p.node, with_smooth_normals(p.primitive))
            for p in parts
        ]
    model = assembled(parts + collision, source, scan)
    if collision:
        model = replace(model, nodes=tuple(replace(node, solid=not node.visible) for node in model.nodes))
    if unlit and options.look == "auto":
        source.notes.append(
            "The scan is shown in the light that it was photographed in. --look lit adds the sun."
        )
    return _shaded(model, options, unlit=unlit, scanned=scanned)


def _reduced(parts: list[Part], options: Options, progress: Progress, notes: list[str]) -> list[Part]:
    def report(share: float) -> None:
        progress("Reducing the triangles", 0.5 + 0.4 * share)

    primitives = within_budget([part.primitive for part in parts], options.most_triangles, report)
    fewer = [
        Part(part.node, each) for part, each in zip(parts, primitives, strict=True) if len(each.triangles)
    ]
    notes.append(f"The model was reduced to {_triangles(fewer):,} triangles, to suit a headset.")
    return fewer


def _patches(parts: list[Part], notes: list[str]) -> list[Part]:
    shape = _shape(parts)
    edges, holes = mending.floor_patches(shape)
    if not len(edges):
        return []
    colours = np.concatenate([vertex_colours(part.primitive) for part in parts])
    patch = mending.patch_over(shape.positions[edges], colours[edges], holes)
    notes.append(f"Small holes in level surfaces were patched: {holes.max() + 1:,}.")
    return [Part(Node("patches"), welded(replace(patch, material=replace(MATT, name="patches"))))]


def _shaded(model: Model, options: Options, *, unlit: bool, scanned: bool) -> Model:
    def shaded(material: Material) -> Material:
        if (
            scanned
        ):  # whose faces may be wound either way, and whose exporter may leave glTF's default of metal
            metallic = material.metallic if material.metallic_roughness_map else 0.0
            material = replace(material, double_sided=True, metallic=metallic)
        return replace(material, unlit=unlit or (material.unlit and options.look == "auto"))

    used = {primitive.material for mesh in model.meshes for primitive in mesh.primitives}
    return with_materials(model, {material: shaded(material) for material in used})


def _placed(part: Part, scan: Scan) -> Part:
    placed = moved(part.primitive, site_from_model(scan))
    uvs = tuple(np.nan_to_num(each).clip(-1e6, 1e6) for each in placed.uvs)
    return Part(part.node, replace(placed, positions=placed.positions.astype(np.float32), uvs=uvs))


def _welded(part: Part, bare: bool) -> Part:
    return Part(part.node, welded(replace(part.primitive, normals=None) if bare else part.primitive))


def _changed(part: Part, *, material: Material) -> Part:
    return Part(part.node, replace(part.primitive, material=material))


def _only(parts: list[Part], wanted: Bools) -> list[Part]:
    """`wanted` has a flag for each triangle of all parts in turn."""
    flags = np.split(wanted, np.cumsum([len(part.primitive.triangles) for part in parts])[:-1])
    return [
        Part(part.node, with_triangles(part.primitive, part.primitive.triangles[kept]))
        for part, kept in zip(parts, flags, strict=True)
        if kept.any()
    ]


def _shape(parts: list[Part]) -> Primitive:
    return joined([part.primitive for part in parts])


def _triangles(parts: list[Part]) -> int:
    return sum(len(part.primitive.triangles) for part in parts)
