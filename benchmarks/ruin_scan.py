"""A made-up scan of a ruin, with a real one's faults, and the true height and colour of every place on it.

It has noise, holes, flipped faces, floating specks, a far stray, and an atlas of shuffled and turned charts.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from vrguide.space import Floats, Ints

SIDE = 30.0  # metres
UTM = np.array([567_890.12, 7_032_456.78, 104.5])  # of its middle: east, north and up
HOLES = ((0.0, -9.0, 0.5), (0.0, -6.0, 0.45), (3.0, 1.0, 0.6), (-9.0, 9.0, 0.3))  # east, north, radius
DOOR = (0.0, -6.0)  # the only way into the keep, with a hole in it


@dataclass(frozen=True, slots=True, eq=False)
class RuinScan:
    positions: Floats  # (V, 3) metres east, north and up from the middle
    triangles: Ints  # (T, 3)
    uvs: Floats  # (U, 2); v runs up the image
    uv_triangles: Ints  # (T, 3)
    atlas: Image.Image


def true_height(east: Floats, north: Floats) -> Floats:
    ground = 0.25 * np.sin(east / 4) * np.cos(north / 5) + 0.02 * north
    heights: Floats = ground + _wall(east, north) * (2.2 + 0.7 * np.sin(east * 0.9 + north * 0.6))
    return heights


def true_colour(east: Floats, north: Floats) -> Floats:
    """(..., 3), 0 to 255: flagstones inside the keep, grass outside, and its wall."""
    joints = np.minimum(np.abs(np.sin(east * math.pi)), np.abs(np.sin(north * math.pi)))
    tint = 0.85 + 0.15 * np.sin(np.floor(east) * 12.9 + np.floor(north) * 78.2)
    flags = (tint * np.clip(0.45 + joints * 3, 0, 1))[..., None] * [190, 175, 150]
    grass = (0.8 + 0.2 * np.sin(east * 2.1) * np.sin(north * 2.7))[..., None] * [90, 135, 60]
    floor = np.where((np.maximum(np.abs(east), np.abs(north)) < 6)[..., None], flags, grass)
    wall = _wall(east, north)[..., None] ** 0.3
    colours: Floats = floor * (1 - wall) + wall * (0.8 + 0.2 * np.sin((east + north) * 7))[..., None] * [
        135,
        130,
        125,
    ]
    return colours


def make_scan(triangles: int, pixels: int, chart: int = 14, noise: float = 0.01) -> RuinScan:
    """About that many triangles, an atlas that wide, charts `chart` quads wide, and noise in metres."""
    random = np.random.default_rng(1)
    charts = max(1, round(math.sqrt(triangles / 2) / chart))
    quads = charts * chart
    north, east = np.mgrid[: quads + 1, : quads + 1] * SIDE / quads - SIDE / 2
    heights = true_height(east, north) + random.normal(0, noise, east.shape)
    positions = np.stack([east, north, heights], axis=-1).reshape(-1, 3)
    row, column = (each.reshape(-1, 1) for each in np.mgrid[:quads, :quads])
    up, right = np.array([0, 0, 1, 0, 1, 1]), np.array([0, 1, 1, 0, 1, 0])
    faces = ((row + up) * (quads + 1) + column + right).reshape(-1, 3)
    own = row // chart * charts + column // chart
    uv_faces = ((own * (chart + 1) + row % chart + up) * (chart + 1) + column % chart + right).reshape(-1, 3)
    uvs, atlas = _atlas(charts, chart, pixels, random)
    middles = positions[faces, :2].mean(axis=1)
    kept = random.random(len(faces)) > 0.0005
    for *centre, radius in HOLES:
        kept &= np.linalg.norm(middles - centre, axis=1) > radius
    faces, uv_faces = faces[kept], uv_faces[kept]
    flipped = random.random(len(faces)) < 0.01
    faces[flipped], uv_faces[flipped] = faces[flipped, ::-1], uv_faces[flipped, ::-1]
    floating = np.r_[[[*DOOR, 1.2], [900, 400, -300]], random.uniform((-12, -12, 4), (12, 12, 6), (10, 3))]
    specks = (floating[:, None] + random.normal(0, 0.06, (len(floating), 3, 3))).reshape(-1, 3)
    specks[3:6] += random.normal(0, 40, (3, 3))  # a piece of sky
    faces = np.r_[faces, len(positions) + np.arange(len(specks)).reshape(-1, 3)]
    return RuinScan(np.r_[positions, specks], faces, uvs, np.r_[uv_faces, uv_faces[: len(floating)]], atlas)


def write_obj(scan: RuinScan, path: Path) -> None:
    """In centimetres, Z up and at UTM coordinates, with its library and atlas beside it."""
    scan.atlas.save(path.with_suffix(".jpg"), quality=92, subsampling=0)
    path.with_suffix(".mtl").write_text(f"newmtl scan\nKd 1 1 1\nmap_Kd {path.stem}.jpg\n", "utf-8")
    corners = np.stack([scan.triangles, scan.uv_triangles], axis=2).reshape(-1, 6) + 1
    tables = (("v %.2f %.2f %.2f\n", (scan.positions + UTM) * 100), ("vt %.6f %.6f\n", scan.uvs))
    with path.open("w", encoding="utf-8") as file:
        file.write(f"mtllib {path.stem}.mtl\nusemtl scan\n")
        for line, table in (*tables, ("f %d/%d %d/%d %d/%d\n", corners)):
            for rows in np.array_split(table, 20):
                file.write(line * len(rows) % tuple(rows.ravel().tolist()))


def _wall(east: Floats, north: Floats) -> Floats:
    """1 on the keep's wall and 0 beside it."""
    ring = np.clip((0.6 - np.abs(np.maximum(np.abs(east), np.abs(north)) - 6)) / 0.2, 0, 1)
    walled: Floats = ring * np.where(north < 0, np.clip((np.abs(east) - 0.8) / 0.2, 0, 1), 1)
    return walled


def _atlas(charts: int, chart: int, pixels: int, random: np.random.Generator) -> tuple[Floats, Image.Image]:
    slots, turned = random.permutation(charts**2), random.random(charts**2) < 0.5
    gutter = min(0.25, 2 * charts / pixels)  # as a share of a slot
    inside = gutter + np.mgrid[: chart + 1, : chart + 1][::-1].reshape(2, -1).T / chart * (1 - 2 * gutter)
    placed = (
        np.where(turned[:, None, None], 1 - inside, inside) + np.c_[slots % charts, slots // charts][:, None]
    )
    owners, strips = np.argsort(slots), []
    for rows in np.array_split(np.arange(pixels), 32):
        v, u = np.meshgrid(
            (rows + 0.5) * charts / pixels, (np.arange(pixels) + 0.5) * charts / pixels, indexing="ij"
        )
        owner = owners[v.astype(int) * charts + u.astype(int)]
        east, north = (
            (start + (np.where(turned[owner], 1 - each % 1, each % 1) - gutter) / (1 - 2 * gutter)) / charts
            - 0.5
            for start, each in ((owner % charts, u), (owner // charts, v))
        )
        strips.append(true_colour(east * SIDE, north * SIDE).astype(np.uint8))
    return placed.reshape(-1, 2) / charts, Image.fromarray(np.concatenate(strips)[::-1])
