"""The shapes that show a site's zones, areas and route in the scene."""

from collections.abc import Iterator, Mapping

import numpy as np

from vrguide.editor import shapes
from vrguide.editor.bench import Bench
from vrguide.editor.kept import Kept
from vrguide.editor.legend import INNER, LOOKS, OUTER, ROUTE, WALKABLE
from vrguide.editor.surfaces import Surfaces
from vrguide.editor.things import Handle, Thing
from vrguide.editor.world import Way
from vrguide.site.site import ZONE_HEIGHT, Site
from vrguide.space import Floats

_FENCE = 0.6  # metres high
_ROUTE_STEP = 0.4


class Zones:
    def __init__(self) -> None:
        self._still, self._moving = Kept[Floats](), Kept[Floats]()

    def layers(self, bench: Bench) -> tuple[Floats, Floats]:
        """What changes seldom, and what follows a drag."""
        site, world, shown, surfaces = bench.site, bench.world, bench.layers, bench.surfaces
        ground = world.ground(site) if shown.ground else None
        way = world.way(site, bench.tour) if shown.route else None

        def still() -> Floats:
            tiles = shapes.walkable(ground.grid, WALKABLE) if ground else shapes.NOTHING
            return np.concatenate([tiles, *(_route(way, surfaces) if way else ())])

        def moving() -> Floats:
            handles, chosen = bench.handles, bench.selected.whole
            parts = [*_zones(handles, chosen, every=shown.zones), *_areas(handles, chosen, surfaces)]
            return np.concatenate([shapes.NOTHING, *parts, *_reach(site, handles.get(bench.selected))])

        recipe = bench.draft.revision, bench.held, bench.selected, shown.zones, world.period
        return self._still.get((ground, way), still), self._moving.get(recipe, moving)


def _route(way: Way, surfaces: Surfaces) -> Iterator[Floats]:
    for leg in way.legs:
        line = surfaces.draped(shapes.divided(leg, _ROUTE_STEP), 0.7)
        yield shapes.ribbon(line, 0.05, ROUTE, 0.75)
        yield shapes.arrowheads(line, 6, 0.22, ROUTE)


def _zones(handles: Mapping[Thing, Handle], chosen: Thing, *, every: bool) -> Iterator[Floats]:
    """Only the selected feature's stand at their full height, or they would hide the site."""
    for thing, handle in handles.items():
        if handle.radii and (every or thing.whole == chosen):
            for radius, colour, strength in zip(handle.radii, (INNER, OUTER), (1.0, 0.7), strict=True):
                ring = shapes.circle(handle.position, radius)
                if thing.whole == chosen:
                    yield shapes.wall(ring, ZONE_HEIGHT, colour, 0.36 * strength)
                    yield shapes.ribbon(ring, 0.07, colour, 0.95)
                else:
                    yield shapes.wall(ring, 0.25, colour, 0.35 * strength**2)


def _areas(handles: Mapping[Thing, Handle], chosen: Thing, surfaces: Surfaces) -> Iterator[Floats]:
    areas: dict[Thing, list[Handle]] = {}
    for thing, handle in handles.items():
        if thing.kind == "corner" or (thing.kind == "edge" and thing.whole == chosen):
            areas.setdefault(thing.whole, []).append(handle)
    for area, corners in areas.items():
        outline = np.array([corner.position for corner in (*corners, corners[0])])
        line, colour = surfaces.draped(shapes.divided(outline), 1.5), LOOKS[area.kind].colour
        if len(line) > 1:
            yield shapes.wall(line, _FENCE, colour, 0.4 if area == chosen else 0.25)
            yield shapes.ribbon(line, 0.07, colour, 0.95)


def _reach(site: Site, handle: Handle | None) -> Iterator[Floats]:
    """A ring for how far the selected light shines, or a sound is at its loudest."""
    if handle and handle.thing.kind in ("light", "sound"):
        name, lit = handle.thing.owner, handle.thing.kind == "light"
        if radius := site.lights[name].reach if lit else site.soundings.sounds[name].radius:
            ring = shapes.circle(handle.position, radius)
            yield shapes.ribbon(ring, 0.06, LOOKS[handle.thing.kind].colour, 0.8)
