"""Draws a snapshot of the visit into a rig's views."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from OpenGL import GL

from vrguide.assets.model import Model, Swaps
from vrguide.frame import NEAR, Backdrop, Frame, Snapshot, View
from vrguide.render import governor
from vrguide.render.aim import Pointer
from vrguide.render.batches import Batches
from vrguide.render.camera import Camera, camera_of
from vrguide.render.canvas import Canvas
from vrguide.render.cast import Cast
from vrguide.render.compositor import Compositor, warp_of
from vrguide.render.detail import Detail
from vrguide.render.draws import Draws
from vrguide.render.figures import Figures
from vrguide.render.gl import Defines, Objects, Programs, is_software, reset_state, switch
from vrguide.render.ground import RANGE, Ground, without_landscape
from vrguide.render.heavens import Heavens
from vrguide.render.images import Images
from vrguide.render.lamps import Lamps
from vrguide.render.lighting import Lighting, daylight
from vrguide.render.materials import light_switches
from vrguide.render.overlays import Overlays
from vrguide.render.scenery import Scenery
from vrguide.render.shadows import Shadows
from vrguide.render.stage import stage_floor
from vrguide.render.warming import warm_up
from vrguide.render.work import Work
from vrguide.site.evidence import Part
from vrguide.site.sky import Sky
from vrguide.space import Floats, Point

_REGIONS_BLOCK = 4


class Renderer:
    """Enter it, use it and leave it with one OpenGL 4.5 core context current.

    With no `scenery` there is a plain floor. With no `detail` it keeps to what the machine can draw in time;
    with one, equal calls give equal pictures.

    Only one made `on_site` takes frames with a backdrop. It leaves out the landscape, and `present`, a model
    of what really stands there, hides what is behind it.

    `evidence` labels the scenery, for the frames that ask for it. Only an `adjustable` one can `adjust`.
    """

    def __init__(
        self,
        scenery: Model | None,
        characters: Mapping[str, Model],
        sky: Sky | Lighting,
        *,
        detail: Detail | None = None,
        on_site: bool = False,
        present: Model | None = None,
        swaps: Mapping[str, Swaps] | None = None,
        evidence: Sequence[Part] = (),
        adjustable: bool = False,
    ) -> None:
        self._first, self._evidence, self._adjustable = scenery, evidence, adjustable
        self._added_lamps: Lamps | None = None
        self._by_evidence = False
        self._on_site, self._present = on_site, present
        self._characters, self._swaps = characters, swaps or {}
        self._lighting = daylight(sky) if isinstance(sky, Sky) else sky
        if on_site:  # the weather is the real one
            self._lighting = replace(self._lighting, fog=(0.0, 0.0, 0.0, 0.0))
        self._fixed_detail = detail
        self._built: dict[str, object] = {}
        self._untried = False  # whether the shaders are new
        self.triangles = 0  # that the last frame drew for each eye

    def __enter__(self) -> Self:
        warm_up()
        with Objects() as owner:
            self._objects = objects = owner.enter_context(Objects())
            self._software = is_software()
            self._programs = programs = Programs(objects)
            sparing = self._software and not self._fixed_detail
            self._batches = batches = Batches(objects, programs, software=self._software, sparing=sparing)
            self._stocked: dict[int, tuple[Model | None, Scenery]] = {}  # by the id of the model it holds
            self._scenery = self._stock(self._first, self._evidence)
            self._figures = Figures(objects, programs, batches)
            for name, model in self._characters.items():
                self.add_figure(name, model)
            self._figures.load()  # now, so that what loads next has the puppets' memory
            self._pointer = Pointer(objects, batches)
            self._heavens = Heavens(self._lighting, objects, programs, adjustable=self._adjustable)
            self._images = Images(objects)
            self._overlays = Overlays(objects, programs, self._images)
            if self._on_site:
                self._ground = Ground(self._present, objects, programs)
                self._compositor = Compositor(objects, programs)
            self._stopwatch = governor.Stopwatch(objects, software=self._software)
            self._governor = governor.governor_for(software=self._software)
            self._canvas_objects = objects.enter_context(Objects())
            self._shadow_objects = objects.enter_context(Objects())
            self._built.clear()
            self._owner = owner.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._owner.close()

    @property
    def detail(self) -> Detail:
        """The level at which the next frame will be drawn."""
        return self._fixed_detail or self._governor.detail

    @property
    def work(self) -> Work:
        """What the last frame asked of the graphics card."""
        held = self._objects, self._canvas_objects, self._shadow_objects, self._images
        return replace(self._programs.work, texture_mb=round(sum(each.image_bytes for each in held) / 1e6))

    def stock(self, scenery: Model | None, evidence: Sequence[Part] = ()) -> Scenery:
        """Loads another period's scenery, which may take seconds, so that `show` will take no time."""
        return self._stock(scenery, evidence)

    def show(self, scenery: Model | Scenery | None) -> None:
        self._scenery = scenery if isinstance(scenery, Scenery) else self._stock(scenery)

    def let_go(self) -> None:
        """Frees the models given so far. No figure can be added after it."""
        self._first, self._characters, self._swaps = None, {}, {}
        self._stocked.clear()
        self._figures.let_go()
        self._batches.let_go()

    def add_figure(self, name: str, model: Model) -> None:
        """Actors may then wear it."""
        self._figures.add(name, model, self._swaps.get(name, {}))
        self._built.pop("shaders", None)

    def adjust(self, sky: Sky, lights: Model) -> None:
        """Another sky, and lights beside the scenery's own, from the next frame on. It builds no shader."""
        if not self._adjustable:
            raise ValueError("this needs a renderer made with adjustable=True")
        self._lighting, self._added_lamps = daylight(sky), Lamps(lights)
        self._heavens.adjust(self._lighting)

    def _stock(self, given: Model | None, evidence: Sequence[Part] = ()) -> Scenery:
        if id(given) not in self._stocked:
            model = without_landscape(given or Model((), ())) if self._on_site else given or stage_floor()
            self._stocked[id(given)] = given, Scenery(model, self._objects, self._batches, evidence)
            self._built.pop("shaders", None)
        return self._stocked[id(given)][1]

    def draw(self, snapshot: Snapshot, frame: Frame) -> None:
        if not frame.views or min(frame.views[0].viewport[2:]) <= 0:
            return
        if self._fixed_detail:
            self._draw(snapshot, frame)
            return
        with self._stopwatch.timing():
            self._draw(snapshot, frame)
        for cost in self._stopwatch.collect():
            self._governor.observe(
                cost, governor.budget(len(frame.views), software=self._software), time.monotonic()
            )

    def _draw(self, snapshot: Snapshot, frame: Frame) -> None:
        reset_state()
        self._programs.work = Work()
        self._by_evidence = bool(frame.legend and self._scenery.regions)
        if frame.backdrop:
            cast = self._draw_on_site(snapshot, frame.backdrop, *frame.views)
        else:
            cast = self._draw_world(snapshot, frame)
        if self._changed("overlays", frame.views[0].linear):
            self._overlays.link(frame.views[0])
        self._overlays.draw(snapshot, frame, partial(self._ranges, cast))
        self._images.end_frame()

    def _ranges(self, cast: Cast, origin: Point, directions: Floats) -> Floats:
        return np.minimum(self._scenery.skylight.ranges(origin, directions), cast.ranges(origin, directions))

    def _draw_world(self, snapshot: Snapshot, frame: Frame) -> Cast:
        camera = camera_of(snapshot.site_from_stage, frame.views)
        cast = self._prepare(snapshot, camera, frame.views[0].viewport[2:], 1.0)
        self._light(snapshot.time, camera, cast, scenery=True)
        draws = np.concatenate(
            [
                cast.draws(camera),
                self._scenery.draws(camera, camera.origin, self.detail.reach),
                self._pointer.draws(snapshot.aim, self._scenery.skylight.ranges),
            ]
        )
        self._paint(camera, draws, RANGE if frame.see_through else None)
        self._canvas.present(frame.views, snapshot.fade, snapshot.vignette, see_through=frame.see_through)
        return cast

    def _draw_on_site(self, snapshot: Snapshot, backdrop: Backdrop, view: View) -> Cast:
        """Between then and now both are drawn and mixed, so a fading wall does not show its inside."""
        if not self._on_site:
            raise ValueError("a backdrop needs a renderer made with on_site=True")
        then, warp = min(max(backdrop.then, 0.0), 1.0), warp_of(backdrop, view)
        camera = camera_of(snapshot.site_from_stage, [replace(view, field=warp.field)])
        cast = self._prepare(
            snapshot if backdrop.people else replace(snapshot, actors=()), camera, warp.size, then
        )
        layers: list[int] = []
        for scenery in sorted({then == 1, then > 0}):
            self._light(snapshot.time, camera, cast, scenery=scenery)
            draws = cast.draws(camera)
            if scenery:
                draws = np.concatenate([draws, self._scenery.draws(camera, camera.origin, self.detail.reach)])
            self._paint(camera, draws, RANGE if scenery else cast.reach)
            layers.append(self._canvas.keep(len(layers)))
        self._compositor.draw(backdrop, view, layers, snapshot.fade)
        return cast

    def _prepare(self, snapshot: Snapshot, camera: Camera, size: tuple[int, int], solidity: float) -> Cast:
        """Poses the actors and draws the shadow maps, for a picture of `size` at full detail."""
        detail, size = self.detail, self.detail.drawn_size(*size)
        self._untried |= self._configure(detail, size, len(camera.eyes))
        self._canvas.bind()
        coarseness = detail.coarseness / camera.pixels_per_radian(size[1])
        skylight = partial(self._scenery.meter.read, solidity=solidity)
        cast = Cast(self._figures, snapshot.actors, camera, self._lighting.sun, skylight, coarseness)
        self._shadows.follow(camera.origin, self._scenery, detail.reach)
        self._shadows.cast(cast)
        self._shadows.bind()
        return cast

    def _light(self, now: float, camera: Camera, cast: Cast, *, scenery: bool) -> None:
        own, added = self._scenery.lamps, self._added_lamps
        lamps = (own.beside(added) if added else own).shining(camera, now, self.detail.lights)
        adapting = self._lighting.outdoors and scenery
        self._heavens.publish(
            now,
            self._scenery.adaptation.exposure(camera.origin, now) if adapting else 1.0,
            self._shadows.uniforms(camera.origin, scenery=scenery),
            lamps if scenery else lamps[:0],
            cast.feet,
        )

    def _paint(self, camera: Camera, draws: Draws, real_within: float | None) -> None:
        """On site, `real_within` is how far off real surfaces matter. The canvas is then premultiplied."""
        if self._untried:  # drivers finish compiling at a program's first use, which must not be mid-visit
            self._untried, counted = False, replace(self._programs.work)
            self._paint_in(camera, self._batches.samples(), real_within, evidence=False)
            if self._scenery.regions and not self._software:  # software starts slowly enough as it is
                self._paint_in(camera, self._batches.samples(), real_within, evidence=True)
            self._programs.work = counted
        self._paint_in(camera, draws, real_within, evidence=self._by_evidence)

    def _paint_in(self, camera: Camera, draws: Draws, real_within: float | None, *, evidence: bool) -> None:
        see_through = real_within is not None
        batches, shading = self._batches, self.detail.shading
        switches = self._switches(len(camera.eyes))
        matte = {**switches, **light_switches(shading, actor=False), "SHINY": 0}
        self._canvas.bind()
        self.triangles = batches.line_up(camera, draws)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)  # the sky covers whatever nothing else does
        if see_through:
            GL.glClearBufferfv(GL.GL_COLOR, 0, (0.0, 0.0, 0.0, 0.0))
        if evidence:
            if self._changed("evidence", True):
                batches.prepare_evidence(shading, switches)
            GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _REGIONS_BLOCK, self._scenery.regions)
        elif shading.deferred:
            with self._canvas.unlit():
                batches.draw_matte()
            self._heavens.light_matte(camera, matte)
        switch(GL.GL_SAMPLE_ALPHA_TO_ONE, see_through)  # a cut-out's coverage must not count twice
        batches.draw_solid(evidence=evidence)
        GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_ONE)
        if real_within is None:
            self._heavens.draw(camera, switches)
        elif self._on_site:
            self._ground.draw(camera, real_within, matte)
        batches.draw_blended()

    def _configure(self, detail: Detail, size: tuple[int, int], eyes: int) -> bool:
        """Makes again whatever no longer fits. Returns whether the shaders were among it."""
        if self._changed("canvas", (size, eyes, detail.shading.samples)):
            self._canvas_objects.close()
            self._canvas = Canvas(self._canvas_objects, self._programs, size, eyes, detail.shading.samples)
        if self._changed("shadows", (detail.shadows, self._lighting.sun)):
            self._shadow_objects.close()
            self._shadows = Shadows(
                self._shadow_objects, self._batches, self._lighting.sun_from_site, detail.shadows
            )
        if new_shaders := self._changed("shaders", (detail.shading, eyes)):
            self._figures.load()
            self._batches.prepare(detail.shading, self._switches(eyes))
            self._built.pop("evidence", None)
        return new_shaders

    def _changed(self, part: str, recipe: object) -> bool:
        previous, self._built[part] = self._built.get(part), recipe
        return previous != recipe

    def _switches(self, eyes: int) -> Defines:
        return {**self._heavens.constants, "STEREO": eyes > 1, "NEAR": str(NEAR)}
