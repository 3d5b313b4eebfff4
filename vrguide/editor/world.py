"""The models and the ground of a site that keeps changing. A part that cannot be loaded costs only itself."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from vrguide.app.furnishing import NOTHING, ObjectModel, furnished, object_node
from vrguide.app.models import site_model
from vrguide.assets.joining import with_parts
from vrguide.assets.model import Model
from vrguide.editor.kept import Kept, KeptAside
from vrguide.editor.surfaces import Surfaces, Triangles
from vrguide.errors import UserError
from vrguide.minds.itinerary import Itinerary
from vrguide.nav.baked import BakedGround, bake_ground
from vrguide.nav.solids import solid_triangles
from vrguide.site.site import Site
from vrguide.space import Floats

_HEAD_ROOM = 1.8


@dataclass(frozen=True, slots=True, eq=False)
class Scenery:
    model: Model | None
    triangles: Triangles
    error: UserError | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Way:
    """A tour as the guide would lead it."""

    legs: tuple[Floats, ...]
    stops: tuple[str, ...]
    unreached: tuple[str, ...]
    metres: float


class World:
    def __init__(self) -> None:
        self.period: str | None = None  # None: the site's first
        self.grounds, self.ways = KeptAside[BakedGround](), KeptAside[Way]()
        self._scenery, self._surfaces = Kept[Scenery](), Kept[Surfaces]()
        self._objects: dict[str, ObjectModel] = {}

    def period_of(self, site: Site) -> str | None:
        return self.period if self.period in site.periods else next(iter(site.periods), None)

    def scenery(self, site: Site) -> Scenery:
        period = self.period_of(site)
        name, changed = site.periods[period].model if period is not None else "", 0
        with suppress(OSError, UserError):
            changed = site.locate(name, site.file).stat().st_mtime_ns
        return self._scenery.get((name, changed), lambda: _load_scenery(site, name))

    def surfaces(self, site: Site, without: str = "") -> Surfaces:
        """`without` names an object that is being dragged, and so cannot stand on itself."""
        scenery, period = self.scenery(site), self.period_of(site)
        shown = {n: o for n, o in site.objects.items() if n != without and (o.movable or o.stands_in(period))}

        def gather() -> Surfaces:
            models, corners = self._object_models(site), {}
            for name, each in shown.items():
                if each.model in models:
                    node = object_node(name, each)
                    corners[name] = _seen_triangles(with_parts(NOTHING, [(node, models[each.model].model)]))
            owners = [(name, len(own)) for name, own in corners.items()]
            together = np.concatenate([np.empty((0, 3, 3)), *corners.values()])
            return Surfaces(scenery.triangles, Triangles(together, owners))

        return self._surfaces.get((scenery, shown), gather)

    def height(self, site: Site, x: float, z: float) -> float:
        """The floor's on the visitor's storey; or, where a hill rises above that, the hill's."""
        level, floors = site.visitor.position[1], Surfaces(self.scenery(site).triangles)
        found = floors.below((x, level + _HEAD_ROOM, z)) or floors.below((x, level + 1000, z))
        return found[1] if found else level

    def ground(self, site: Site, *, wait: bool = False) -> BakedGround | None:
        """Unless one waits, it may be that of a moment ago. If there is none, `grounds.error` says why."""
        scenery, period = self.scenery(site), self.period_of(site)
        models, bounds = self._object_models(site), site.outline()
        solid = {name: each for name, each in site.objects.items() if each.solid and each.model in models}
        start, holes = site.visitor.position, [area.outline for area in site.keep_outs]

        def bake() -> BakedGround:
            whole = furnished(scenery.model or NOTHING, replace(site, objects=solid), models, period)
            return bake_ground(whole, bounds, start, site.file.name, holes)

        return self.grounds.ask((scenery, solid, bounds, start, holes), bake, wait=wait)

    def way(self, site: Site, tour: str, *, wait: bool = False) -> Way | None:
        if not (ground := self.ground(site, wait=wait)) or tour not in site.tours:
            return None
        stands = {name: feature.guide_points[0] for name, feature in site.features.items()}
        recipe = ground, site.tours[tour], stands
        return self.ways.ask(recipe, lambda: _plan(site, tour, ground), wait=wait)

    def _object_models(self, site: Site) -> Mapping[str, ObjectModel]:
        """Those that load. The view reports the others."""
        named = {each.model: name for name, each in site.objects.items()}
        self._objects = {model: loaded for model, loaded in self._objects.items() if model in named}
        for model in named.keys() - self._objects.keys():
            with suppress(UserError):
                self._objects[model] = ObjectModel.load(site, named[model])
        return dict(self._objects)


def _load_scenery(site: Site, name: str) -> Scenery:
    try:
        model = site_model(site, name)
    except UserError as error:
        return Scenery(None, Triangles(np.empty((0, 3, 3))), error)
    return Scenery(model, Triangles(_seen_triangles(model)))


def _seen_triangles(model: Model) -> Floats:
    """What is drawn, and not what stops walkers: she aims at a table, and not at an unseen box round it."""
    nodes = (replace(node, solid=node.visible and not (node.draw_range or (0,))[0]) for node in model.nodes)
    return solid_triangles(replace(model, nodes=tuple(nodes)))  # of levels of detail, the finest


def _plan(site: Site, name: str, ground: BakedGround) -> Way:
    tour = site.tours[name]
    tour = replace(tour, features=tuple(stop for stop in tour.features if stop in site.features))
    stops = Itinerary(site, tour, ground).remaining
    stands = [site.visitor.position, *(site.features[stop].guide_points[0] for stop in stops)]
    routes = [ground.route(start, goal, step_free=tour.step_free) for start, goal in pairwise(stands)]
    unreached = tuple(stop for stop in tour.features if stop not in stops)
    legs = tuple(route.points for route in routes if route.length > 0.1)
    return Way(legs, tuple(stops), unreached, sum(route.length for route in routes))
