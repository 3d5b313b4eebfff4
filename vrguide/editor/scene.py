"""Draws the site with the visit's renderer, and only when the picture would differ."""

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from vrguide.app.arranging import Arrangement
from vrguide.assets.model import Model
from vrguide.editor import shapes
from vrguide.editor.bench import Bench
from vrguide.editor.camera import Sight
from vrguide.editor.kept import Kept
from vrguide.editor.people import People
from vrguide.editor.picture import Picture
from vrguide.editor.things import previewed
from vrguide.editor.zones import Zones
from vrguide.evidence import Chip
from vrguide.frame import Snapshot
from vrguide.render.detail import HIGH, LOW
from vrguide.render.gl import Objects, is_software
from vrguide.space import Pose, yaw_towards
from vrguide.tablet.evidence import legend
from vrguide.tablet.labels import Labels

_DRAWN = ("character", "prop", "object", "light")
_ROUGH = 0.55  # of the resolution, while the view moves on a computer with no graphics card
_SETTLING = 0.25  # seconds of stillness after which it is drawn in full
_IN_SOFTWARE = replace(LOW, name="editor", most_pixels=1920 * 1080, reach=1.0, lights=8)


class Scene:
    """Use it with the OpenGL context current, and close `objects` after it."""

    def __init__(self, bench: Bench, objects: Objects) -> None:
        self._bench, self._software = bench, is_software()
        self.picture, self._people, self._zones = Picture(objects), People(bench.site), Zones()
        self._renderers = objects.enter_context(ExitStack())
        self._arrangements = Kept[Arrangement]()
        self._figures: set[str] = set()
        self._drawn: object = None
        self._rough_since: float | None = None
        self.drawings = 0  # of the scene, so far

    @property
    def unsettled(self) -> bool:
        return self._rough_since is not None

    @property
    def troubles(self) -> list[str]:
        """Why something is missing from the picture."""
        world, site = self._bench.world, self._bench.site
        found = (
            world.scenery(site).error,
            self._people.error,
            *self._arrangement().problems,
            world.grounds.error,
        )
        return [str(trouble).replace(f"{site.file.parent}/", "") for trouble in found if trouble]

    def draw(self, sight: Sight, density: float) -> None:
        """The site at rest."""
        bench, site = self._bench, self._bench.site
        self._people.dress(site)
        arrangement, handles = self._arrangement(), bench.handles
        person = bench.cursor if bench.layers.person else None
        placed = [handle for thing, handle in handles.items() if thing.kind in _DRAWN]
        contents = arrangement, placed, site.sky, site.lights, site.objects, site.characters, person
        recipe, now = (sight.pose, sight.size, density, contents, self._legend()), time.monotonic()
        settled = self._rough_since is not None and now - self._rough_since > _SETTLING
        if recipe != self._drawn or settled:
            rough = self._software and recipe != self._drawn and self._drawn is not None
            self._drawn = recipe
            self._admit(self._people.premises.characters)
            actors = self._people.standing(site, handles) + arrangement.show(previewed(site, bench.held))
            if person:
                actors += self._people.for_scale(site, person, yaw_towards(person, sight.pose.position))
            snapshot = Snapshot(0.0, Pose(), sight.pose, actors)
            self._paint(snapshot, sight, density * (_ROUGH if rough else 1))
            self._rough_since = time.monotonic() if rough else None
        self.picture.draw_shapes(self._zones.layers(bench))

    def draw_visit(self, snapshot: Snapshot, cast: Mapping[str, Model], sight: Sight, density: float) -> None:
        """A moment of a run, which has a `cast` of its own."""
        self._admit(cast)
        objects = self._arrangement().show(self._bench.site, movable=False)
        self._drawn = self._rough_since = None
        snapshot = replace(snapshot, actors=snapshot.actors + objects)
        self._paint(snapshot, sight, density * (0.75 if self._software else 1))
        self.picture.draw_shapes((shapes.NOTHING, shapes.NOTHING))

    def _paint(self, snapshot: Snapshot, sight: Sight, density: float) -> None:
        self.picture.draw_scene(self._arrangement().renderer, snapshot, sight, density, self._legend())
        self.drawings += 1

    def _legend(self) -> tuple[Chip, ...]:
        bench, site = self._bench, self._bench.site
        if not bench.layers.evidence:
            return ()
        return legend(site, Labels(site, bench.language), bench.world.period_of(site))

    def _admit(self, cast: Mapping[str, Model]) -> None:
        renderer = self._arrangement().renderer
        for name in cast.keys() - self._figures:
            renderer.add_figure(name, cast[name])
            self._figures.add(name)

    def _arrangement(self) -> Arrangement:
        site, world = self._bench.site, self._bench.world
        scenery, period = world.scenery(site), world.period_of(site)

        def arrange() -> Arrangement:
            self._renderers.close()
            people = self._people.premises
            venue = replace(people.venue, site=site)
            premises = replace(people, venue=venue, bare=scenery.model, period=period)
            arrangement = Arrangement(premises, _IN_SOFTWARE if self._software else HIGH)
            self._renderers.enter_context(arrangement.renderer)
            self._figures = set(people.characters)
            return arrangement

        return self._arrangements.get((scenery, period, site.evidence.parts), arrange)
