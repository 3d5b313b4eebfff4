"""`doctor --speed`: what the site's stops cost this computer to draw."""

import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vrguide.app.doctor.findings import Finding, Request
from vrguide.app.doctor.sight import open_context
from vrguide.app.loading import Premises, choose
from vrguide.app.rehearsal.stills import staged, viewpoint
from vrguide.frame import EYE_HEIGHT, FieldOfView, Frame, FrameInput, Snapshot, View, field_of_view
from vrguide.render.detail import HIGH, LOW, Detail
from vrguide.render.work import HEADSET_BUDGET, Work, excesses, heaviest
from vrguide.space import Pose
from vrguide.visit.visit import Visit

if TYPE_CHECKING:
    from vrguide.render.renderer import Renderer

PATIENCE = 600.0  # seconds: the site may have to be built first
_MOST_STOPS = 12
_SETTLING, _TIMED = 2, 5  # frames at each stop; the first draw the scenery's shadows
_HALF_PUPIL_DISTANCE = 0.032


@dataclass(frozen=True, slots=True)
class Display:
    name: str
    size: tuple[int, int]  # of each eye
    field: FieldOfView
    offsets: tuple[float, ...]  # of the eyes, to the right


WINDOW = Display("a window of 1280x720", (1280, 720), field_of_view(1280, 720), (0.0,))
HEADSET = Display(
    "a headset of 2016x2240 an eye",
    (2016, 2240),
    FieldOfView(-0.87, 0.87, 0.87, -0.87),
    (-_HALF_PUPIL_DISTANCE, _HALF_PUPIL_DISTANCE),
)


def speed(request: Request) -> Iterator[Finding]:
    premises = choose(request.site, None, None).load()
    with ExitStack() as stack:
        open_context(stack)
        from vrguide.render.gl import is_software

        software = is_software()
        detail, displays = (LOW, [WINDOW]) if software else (HIGH, [WINDOW, HEADSET])
        renderer, stops = stack.enter_context(premises.renderer(detail)), _stops(premises)
        for display in displays:
            costs, work = measure(renderer, stops, display, software=software)
            yield _verdict(costs, display, detail, software=software)
    found = (
        f"the heaviest frame has {work.triangles:,} triangles, {work.draw_calls} draw calls and "
        f"{work.texture_mb} MB of textures"
    )
    if over := excesses(work, HEADSET_BUDGET):
        yield Finding("warning", f"{found}: too many {' and '.join(over)}", "See `vrguide check`.")
    else:
        yield Finding("ok", found)


def measure(
    renderer: "Renderer", stops: dict[str, tuple[Snapshot, Pose]], display: Display, *, software: bool
) -> tuple[dict[str, float], Work]:
    """The seconds that a frame takes at each stop, on whichever of the card and the processor is slower."""
    from OpenGL import GL

    from vrguide.render.gl import Objects
    from vrguide.render.governor import Stopwatch

    (width, height), costs, work = display.size, {}, Work()
    with Objects() as objects:
        target, stopwatch = objects.framebuffer(), Stopwatch(objects, software=software)
        picture = objects.plain_texture(width * len(display.offsets), height)
        GL.glNamedFramebufferTexture(target, GL.GL_COLOR_ATTACHMENT0, picture, 0)
        for name, (snapshot, head) in stops.items():
            views = tuple(
                View(head @ Pose((offset, 0.0, 0.0)), display.field, target, (eye * width, 0, width, height))
                for eye, offset in enumerate(display.offsets)
            )
            seconds = []
            for _ in range(_SETTLING + _TIMED):
                began = time.perf_counter()
                with stopwatch.timing():
                    renderer.draw(snapshot, Frame(FrameInput(snapshot.time, head), views))
                own = time.perf_counter() - began
                GL.glFinish()
                seconds.append(max([own, *stopwatch.collect()]))
            costs[name], work = statistics.median(seconds[_SETTLING:]), heaviest(work, renderer.work)
    return costs, work


def _stops(premises: Premises) -> dict[str, tuple[Snapshot, Pose]]:
    """The world at each, and her head on its stage."""
    venue, stops = premises.venue, {}
    features = list(venue.site.features.values())
    for feature in features[:: 1 + (len(features) - 1) // _MOST_STOPS] if features else ():
        snapshot = staged(venue, feature)
        stops[feature.id] = snapshot, snapshot.site_from_stage.inverse() @ viewpoint(venue.ground, feature)
    if not stops:
        start = Visit(venue, venue.site.languages[0], None, 0).advance(FrameInput(0.0, None))
        stops["the start"] = start, Pose((0.0, EYE_HEIGHT, 0.0))
    return stops


def _verdict(costs: dict[str, float], display: Display, detail: Detail, *, software: bool) -> Finding:
    from vrguide.render.governor import budget

    allowed, slowest = budget(len(display.offsets), software=software), max(costs, key=costs.__getitem__)
    usual = statistics.median(costs.values())
    found = (
        f"{display.name} at {detail.name} detail takes {usual * 1000:.1f} ms a frame, and "
        f"{costs[slowest] * 1000:.1f} ms at {slowest}; {allowed * 1000:g} ms are allowed"
    )
    if costs[slowest] <= allowed:
        return Finding("ok", found)
    remedy = "A visit will lower its detail by itself. For more, close other programs or use a faster card."
    return Finding("warning", found, remedy)
