"""The walkable ground from above, with the ways that were walked. Its units are the site's x and z."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

import cv2
import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_edt

from vrguide.app.rehearsal.markup import embedded, tag
from vrguide.app.rehearsal.run import Run
from vrguide.nav.baked import BakedGround
from vrguide.nav.spans import CELL
from vrguide.site.site import Site
from vrguide.space import Bools, Floats, Point
from vrguide.visit.venue import Venue

_SHAPE = 1.6  # width by height
_LEAST_HEIGHT, _MARGIN = 8.0, 1.5  # metres
_PIXELS = 1400  # along the ground's longer side
_LOW, _HIGH, _EDGE = (252, 250, 243), (222, 208, 172), (128, 122, 110)
_LEAST_RELIEF = 2.0  # metres: less is not made to look like a hill
_LEDGE = 0.6  # metres between neighbouring cells


class RouteMap:
    """All maps of one site show the same part of it, and share one drawing of the ground."""

    def __init__(self, venue: Venue, runs: Sequence[Run]) -> None:
        self._site, self._ground = venue.site, venue.ground
        points = [self._site.visitor.position, *(point for run in runs for point in (*run.hers, *run.his))]
        for zone in (zone for feature in self._site.features.values() for zone in feature.activations):
            points += [
                (zone.position[0] + by, 0.0, zone.position[2] + by) for by in (-zone.inner, zone.inner)
            ]
        places = np.array(points)[:, ::2]
        low, high = places.min(axis=0) - _MARGIN, places.max(axis=0) + _MARGIN
        self._height = max((high - low)[1], (high - low)[0] / _SHAPE, _LEAST_HEIGHT) * 1.15
        self._width = self._height * _SHAPE
        self._left, self._top = ((low + high) / 2 - (self._width / 2, self._height / 2)).tolist()
        self._em = self._height / 40

    def definitions(self) -> Element:
        """It must be on the page once."""
        areas = (tag("polygon.keep-out", points=_points(area.outline)) for area in self._site.keep_outs)
        return tag("svg.definitions", tag("defs", tag("g", self._floor(), areas, id="ground")))

    def large(self, run: Run, order: Sequence[str]) -> Element:
        site, em = self._site, self._em
        x, _, z = site.visitor.position
        start = tag("g.start", tag("circle", r=7), tag("text", "Start", y=-13), transform=self._at(x, z))
        stops = []
        for number, name in enumerate(order, 1):
            x, _, z = site.features[name].activations[0].position
            kind = "g.stop" if name in run.presented or not run.ended else "g.stop.missed"
            mark = (
                tag("circle", r=12),
                tag("text", str(number), y=5),
                tag("title", site.title(name, run.language)),
            )
            stops.append(tag(kind, mark, transform=self._at(x, z)))
        north = tag("path", d="M0 -14 7 8 0 3 -7 8Z"), tag("text", "N", y=26)
        corner = self._at(self._left + self._width - 1.6 * em, self._top + 1.6 * em)
        return self._sheet(
            f"The route of the tour {run.tour}",
            self._zones(site, order),
            _track("his", run.his),
            _track("hers", run.hers),
            start,
            stops,
            self._scale(),
            tag("g.legend", north, transform=corner),
        )

    def small(self, run: Run) -> Element:
        zones = [zone for name in run.presented for zone in self._site.features[name].activations[:1]]
        dots = (
            tag("circle.heard", cx=z.position[0], cy=z.position[2], r=f"{self._em * 0.8:.2f}") for z in zones
        )
        tracks = _track("believed", run.believed), _track("his", run.his), _track("hers", run.hers)
        return self._sheet(f"The way of the visitor {run.visitor}", *tracks, dots)

    def _sheet(self, label: str, *content: Element | Iterable[Element]) -> Element:
        box = f"{self._left:.2f} {self._top:.2f} {self._width:.2f} {self._height:.2f}"
        return tag("svg.map", tag("use", href="#ground"), content, viewBox=box, role="img", aria_label=label)

    def _at(self, x: float, z: float) -> str:
        """For a symbol, which is drawn with 16 units to the em."""
        return f"translate({x:.2f} {z:.2f}) scale({self._em / 16:.4f})"

    def _zones(self, site: Site, order: Sequence[str]) -> Iterator[Element]:
        for feature in (site.features[name] for name in order):
            for zone in feature.activations:
                x, _, z = zone.position
                yield tag("circle.outer", cx=x, cy=z, r=zone.outer)
                yield tag("circle.inner", cx=x, cy=z, r=zone.inner)
            thing = feature.locations[0][::2]
            yield tag("polyline.sight", points=_points([feature.activations[0].position[::2], thing]))
            yield tag("path.thing", d="M0 -6 6 0 0 6 -6 0Z", transform=self._at(*thing))

    def _scale(self) -> Element:
        power = 10 ** math.floor(math.log10(self._width / 5))
        metres = max(step * power for step in (1, 2, 5) if step * power <= self._width / 5)
        length = metres * 16 / self._em
        bar = (
            tag("path", d=f"M0 0h{length:.1f}v3H0Z"),
            tag("text", f"{metres:g} m", x=f"{length / 2:.1f}", y=-7),
        )
        corner = self._at(self._left + 1.2 * self._em, self._top + self._height - 1.2 * self._em)
        return tag("g.legend", bar, transform=corner)

    def _floor(self) -> Element | None:
        """Darker where it is higher. Of floors above each other, the top one shows."""
        if not isinstance(self._ground, BakedGround):
            return None
        grid = self._ground.grid
        heights = np.full(grid.size[::-1], -np.inf, np.float32)
        np.maximum.at(heights.reshape(-1), grid.cells, grid.points[:, 1].astype(np.float32))
        heights = np.pad(heights, 2, constant_values=-np.inf)
        walkable = np.isfinite(heights)
        heights = heights[
            tuple(distance_transform_edt(~walkable, return_distances=False, return_indices=True))
        ]
        square = np.ones((2, 2), np.uint8)
        ledges = (cv2.dilate(heights, square) - cv2.erode(heights, square) > _LEDGE) & walkable
        zoom = _PIXELS / max(heights.shape)

        def fine(cells: Floats | Bools) -> Floats:
            large = cv2.resize(
                cells.astype(np.float32), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR
            )
            return np.asarray(cv2.GaussianBlur(large, (0, 0), max(zoom * 0.4, 0.5)), np.float32)[..., None]

        share = fine((heights - heights.min()) / max(float(np.ptp(heights)), _LEAST_RELIEF))
        inside = fine(walkable)
        edge = np.maximum(np.clip((0.8 - inside) * 4, 0, 1), fine(ledges) * 0.7)
        colours = (np.multiply(_LOW, 1 - share) + np.multiply(_HIGH, share)) * (1 - edge) + edge * _EDGE
        pixels = np.concatenate([colours, np.clip((inside - 0.3) * 5, 0, 1) * 255], axis=2)
        file = io.BytesIO()
        Image.fromarray(pixels.round().astype(np.uint8)).save(file, "WEBP", quality=88)
        (x, z), (rows, columns) = (grid.origin - 2 * CELL).tolist(), heights.shape
        picture = embedded(file.getvalue(), "image/webp")
        return tag("image", href=picture, x=x, y=z, width=columns * CELL, height=rows * CELL)


def _track(kind: str, points: Sequence[Point]) -> Element:
    return tag(f"polyline.{kind}", points=_points(point[::2] for point in points))


def _points(places: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{z:.2f}" for x, z in places)
