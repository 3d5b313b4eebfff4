"""Paints a scan's colours onto a lighter surface, for an atlas whose many seams forbid reduction.

Every triangle gets half of a square cell, whose side suits its size. Each size of cell has its own texture.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from embreex import mesh_construction, rtcore_scene
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from vrguide.assets.model import Primitive, Texture
from vrguide.authoring.scans.looks import shown_colours
from vrguide.authoring.scans.pictures import LARGEST_SIDE, encoded
from vrguide.authoring.scans.source import MATT
from vrguide.authoring.scans.welding import crossed, joined
from vrguide.space import Floats, Ints, unit

_SIDES = np.array([6, 8, 11, 16, 22, 32, 45, 64, 90, 128, 256])  # pixels
_INSET, _GUTTER = 0.5, 2.5  # pixels before a triangle's legs, and of a cell's side that they leave free
_MOST_PIXELS = 24_000_000  # each costs a ray
_MOST_PER_TRIANGLE = 200
_BATCH = 500_000


def repainted(light: Primitive, originals: Sequence[Primitive], most_pixels: int) -> list[Primitive]:
    """`light` lies close to the surface of `originals`."""
    painter, normals = _Painter(originals), crossed(light)
    lengths = np.sqrt(np.linalg.norm(normals, axis=1))
    sizes = _cell_sizes(lengths, min(most_pixels, _MOST_PIXELS, _MOST_PER_TRIANGLE * len(lengths)))
    pages = []
    for side in np.unique(sizes).tolist():
        chosen, room = light.triangles[sizes == side], 2 * (LARGEST_SIDE // side) ** 2
        for first in range(0, len(chosen), room):
            pages.append(_page(light.positions[chosen[first : first + room]], side, painter))
    return pages


def _cell_sizes(lengths: Floats, most_pixels: int) -> NDArray[np.int64]:
    density = math.sqrt(2 * most_pixels / np.square(lengths, dtype=float).sum())  # pixels to a metre
    while True:
        sizes: NDArray[np.int64] = _SIDES[np.searchsorted(_SIDES[:-1], lengths * density)]
        if np.square(sizes).sum() / 2 <= 0.95 * most_pixels or sizes.max() == _SIDES[0]:
            return sizes
        density *= 0.9


def _page(corners: Floats, side: int, painter: "_Painter") -> Primitive:
    count, leg = len(corners), side - _GUTTER
    columns = math.ceil(math.sqrt(count / 2))
    rows = math.ceil(count / 2 / columns)
    down, across = np.mgrid[:side, :side].reshape(2, -1) + 0.5
    second = across + down > side  # the cell's other triangle is turned half round
    along = (np.where(second[:, None], side - np.c_[across, down], np.c_[across, down]) - _INSET) / leg
    weights = np.c_[1 - along.sum(axis=1), along].astype(np.float32)
    cells = np.empty((rows * columns, side * side, 3), np.uint8)
    for batch in np.array_split(np.arange(len(cells)), 1 + cells.size // 3 // _BATCH):
        owners = np.minimum(2 * batch[:, None] + second, count - 1).ravel()
        colours = painter.colours(corners[owners], np.tile(weights, (len(batch), 1)))
        cells[batch] = colours.reshape(len(batch), -1, 3)
    pixels = cells.reshape(rows, columns, side, side, 3).swapaxes(1, 2).reshape(rows * side, -1, 3)
    half = _INSET + leg * np.array([[0, 0], [1, 0], [0, 1]])
    row, column = np.divmod(np.arange(count) // 2, columns)
    uvs = np.array([half, side - half])[np.arange(count) % 2] + side * np.c_[column, row][:, None]
    texture = Texture(encoded(Image.fromarray(pixels)), wrap=("clamp", "clamp"))
    return Primitive(
        corners.reshape(-1, 3),
        np.arange(3 * count).reshape(-1, 3),
        replace(MATT, colour_map=texture),
        uvs=((uvs.reshape(-1, 2) / (columns * side, rows * side)).astype(np.float32),),
    )


class _Painter:
    def __init__(self, originals: Sequence[Primitive]) -> None:
        shape = joined(originals)
        self._originals, self._starts = originals, np.cumsum([0, *(len(p.triangles) for p in originals)])
        self._middles = KDTree(shape.positions[shape.triangles].mean(axis=1), balanced_tree=False)
        self._scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(
            self._scene, shape.positions.astype(np.float32), shape.triangles.astype(np.int32)
        )

    def colours(self, corners: Floats, weights: Floats) -> NDArray[np.uint8]:
        """(N, 3) of the original surface under places on triangles (N, 3, 3)."""
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        reach = 0.02 + 0.15 * np.sqrt(np.linalg.norm(normals, axis=1))
        inward, colours = -unit(normals), np.empty((len(corners), 3), np.uint8)
        missed = np.arange(len(corners))
        inside = weights.clip(0.03) / weights.clip(0.03).sum(axis=1, keepdims=True)
        # A pixel beyond a triangle may lie beyond the scan's edge, and then takes a colour from within.
        for tried in (weights, inside):
            places = np.einsum("nk,nkj->nj", tried[missed], corners[missed])
            starts = places - inward[missed] * reach[missed, None]
            hits = self._scene.run(starts.astype(np.float32), inward[missed].astype(np.float32), output=1)
            met = (hits["primID"] >= 0) & (hits["tfar"] <= 3 * reach[missed])
            shares = np.c_[1 - hits["u"][met] - hits["v"][met], hits["u"][met], hits["v"][met]]
            colours[missed[met]] = self._colours_on(hits["primID"][met], shares)
            missed, places = missed[~met], places[~met]
            if not len(missed):
                return colours
        colours[missed] = self._colours_on(self._middles.query(places)[1], np.full((len(missed), 3), 1 / 3))
        return colours

    def _colours_on(self, faces: Ints, weights: Floats) -> NDArray[np.uint8]:
        colours = np.empty((len(faces), 3), np.uint8)
        owners = np.searchsorted(self._starts, faces, "right") - 1
        for owner in np.flatnonzero(np.bincount(owners)).tolist():
            own = owners == owner
            colours[own] = shown_colours(
                self._originals[owner], faces[own] - self._starts[owner], weights[own]
            )
        return colours
