"""`vrguide run` and `serve`: a visit in real time, in a headset, a window or neither; or else a preview."""

import math
import os
import time
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vrguide.app import loop
from vrguide.app.building import helped
from vrguide.app.checking.ground import ground_problems
from vrguide.app.console import announce
from vrguide.app.control.remote import Remote
from vrguide.app.control.rig import Control
from vrguide.app.headless import HEADLESS, HeadlessRig
from vrguide.app.interpreter import open_interpreter
from vrguide.app.loading import Premises, Programme, with_people
from vrguide.app.onsite.sources import FIRST_CAMERA, Sources
from vrguide.app.outputs import tracing
from vrguide.app.stats import timing
from vrguide.app.supervisor import Heart
from vrguide.cache import cache_folder
from vrguide.errors import DeviceError
from vrguide.frame import Frame, Rig
from vrguide.visit.visit import Visit
from vrguide_devices.audio.outputs import Speakers
from vrguide_devices.desktop import DesktopRig
from vrguide_devices.openxr.presence import require_runtime
from vrguide_devices.openxr.rig import HeadsetRig, require_headset
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.window import Window, require_display

if TYPE_CHECKING:
    from vrguide.app.hosting import House
    from vrguide.render.renderer import Renderer

PREVIEW_SECONDS = 24.0
_OPENING_LINES = 8
_TABLET_SIZE = (1280, 800)
_PREVIEW_NAME = "vrguide-preview.mp4"


@dataclass(frozen=True, slots=True)
class Session:
    programme: Programme
    mode: str  # auto, vr, ar, desktop or headless
    seconds: float | None = None  # of wall time, from the first frame
    full_screen: bool = False
    detail: str | None = None  # None: adapt to the machine
    trace: Path | None = None
    stats: Path | None = None
    sources: Sources | None = None  # in mode ar
    remote: Remote | None = None
    heart: Heart | None = None  # given by the supervisor of a kiosk

    @property
    def has_menus(self) -> bool:
        return self.mode != HEADLESS and self.sources is None

    @property
    def on_site_in_headset(self) -> bool:
        return self.sources is not None and self.sources.headset

    @property
    def may_lack_a_display(self) -> bool:
        """It is then a preview; or headless, if other programs are to control it."""
        simulated = self.sources is not None and not (self.sources.real or self.sources.headset)
        return self.heart is None and (self.mode in ("auto", HEADLESS) or simulated)


def visit(session: Session) -> Path | None:
    """Gives the preview's path if it came to that."""
    programme = session.programme
    if session.remote:  # other programs may create anybody
        programme = replace(programme, site=with_people(programme.site))
    _require_devices(session)
    with ExitStack() as stack:
        control = Control(session.remote, stack) if session.remote else None
        speech = stack.enter_context(SpeechService(announce))
        lines = programme.lines()
        speech.request(lines[:1])
        stack.enter_context(helped(programme.site))
        premises = programme.load()  # before any window opens, since it could not answer meanwhile
        speech.prepare(lines[:_OPENING_LINES])  # no sooner: a first start's building needs two cores
        for problem in ground_problems(premises.venue):
            announce(f"warning: {problem}")
        house = _load_house(programme, premises) if session.has_menus else None
        speech.collect(wait=True)  # the first line may need a download, and the greeting must not be late
        if opened := _open_display(session, stack):
            mode, display = opened
            renderer = None if mode == HEADLESS else _open_renderer(premises, session.detail, stack)
            speech.prepare(lines[_OPENING_LINES:])
            if session.heart:  # nobody should wait for a voice in a kiosk, whatever she chooses
                speech.prepare(line for other in programme.alternatives() for line in other.lines())
            audio = _open_speakers(stack, captioned=renderer is not None)
            witnesses = stack.enter_context(tracing(session.trace, dispensable=True))
            witnesses += [control] if control else []
            interpreter = None
            if renderer and programme.tour:
                interpreter = open_interpreter(programme.site, programme.language, stack)
            core: loop.Core
            if house and renderer and not isinstance(display, Window):
                del premises  # so that the house can let its models go
                foyer, rig = house.open(
                    display, renderer, witnesses, control, stack, unattended=session.heart is not None
                )
                core, first = foyer, foyer.kiosk.visit
            else:
                first = Visit(premises.venue, programme.language, programme.tour, 0, witnesses)
                core, rig = loop.Bare(first), _on_site(display, session, premises, first, stack)
            rig = _Limited(control.attach(rig, first) if control else rig, session.seconds, session.heart)
            rig = stack.enter_context(timing(rig, mode, session.stats, renderer))
            loop.run(rig, core, speech, audio, renderer, live=True, interpreter=interpreter)
            return None
    del house
    return _preview(session, premises)


class _Limited:
    """Ends the visit in time, and lets a supervisor know that frames are passing."""

    def __init__(self, rig: Rig, seconds: float | None, heart: Heart | None) -> None:
        self._rig, self._seconds, self._heart = rig, math.inf if seconds is None else seconds, heart
        self._until: float | None = None

    def begin_frame(self) -> Frame | None:
        frame = self._rig.begin_frame() if self._until is None or time.monotonic() <= self._until else None
        if frame is None and self._heart:
            self._heart.leave()
        return frame

    def end_frame(self, frame: Frame) -> None:
        self._rig.end_frame(frame)
        if self._until is None:
            self._until = time.monotonic() + self._seconds
        if self._heart:
            self._heart.beat()


def _load_house(programme: Programme, premises: Premises) -> "House | None":
    """None if there is no display to show menus on."""
    try:
        require_display()
    except DeviceError:
        return None
    from vrguide.app.hosting import House  # late: its OpenCV would load libGL ahead of `opengl.require`

    return House(programme, premises)


def _require_devices(session: Session) -> None:
    """A missing device should not have to wait for the site to be built."""
    if (session.mode == "vr" or session.on_site_in_headset) and not session.heart:  # a kiosk waits for one
        require_headset()
    if session.sources and session.sources.real:
        from vrguide_devices.camera import open_capture  # late: only a visit on site needs OpenCV

        open_capture(session.sources.camera or FIRST_CAMERA).release()
    if not session.may_lack_a_display:
        require_display()


def _open_display(session: Session, stack: ExitStack) -> tuple[str, Rig | Window] | None:
    title, full_screen = f"{session.programme.site.name} - vrguide", session.full_screen
    kiosk = session.heart is not None
    displays: dict[str, AbstractContextManager[Rig | Window]] = {
        "vr": HeadsetRig(title, announce, patient=kiosk),
        "desktop": DesktopRig(title, full_screen=full_screen, kiosk=kiosk),
        "ar": HeadsetRig(title, announce, see_through=True)
        if session.on_site_in_headset
        else Window(title, _TABLET_SIZE, full_screen=full_screen),
    }
    last_resort = "running with no picture" if session.remote else "recording a preview"
    for mode in {"auto": ("vr", "desktop"), HEADLESS: ()}.get(session.mode, (session.mode,)):
        optional = mode == "vr" and session.mode == "auto"
        try:
            if optional:
                require_runtime()
            if optional and kiosk:
                require_headset()  # its rig would wait for one
            return mode, stack.enter_context(displays[mode])
        except DeviceError as error:
            if not (optional or session.may_lack_a_display) or (session.remote and session.sources):
                raise
            otherwise = "No headset, so trying a window" if mode == "vr" else f"No window, so {last_resort}"
            announce(f"{otherwise} ({error.place}: {error.cause.rstrip('.')}).")
    return (HEADLESS, HeadlessRig()) if session.remote else None


def _open_renderer(premises: Premises, detail: str | None, stack: ExitStack) -> "Renderer":
    from vrguide.render.detail import detail_named  # late: the rig reports a missing OpenGL better

    return stack.enter_context(premises.renderer(detail_named(detail) if detail else None))


def _on_site(
    display: Rig | Window, session: Session, premises: Premises, core: Visit, stack: ExitStack
) -> Rig:
    """On site the display is a headset, or a tablet's bare window. Elsewhere it is a rig already."""
    if session.sources is None:
        assert not isinstance(display, Window)
        return display
    from vrguide.app.onsite.assembly import open_viewfinder  # late: only a visit on site needs its libraries
    from vrguide.app.onsite.headset import OnSiteHeadsetRig
    from vrguide.app.onsite.rigs import TabletRig

    viewfinder = open_viewfinder(session.sources, session.programme, premises, core, stack, live=True)
    if isinstance(display, HeadsetRig):
        return OnSiteHeadsetRig(display, viewfinder.registration)
    assert isinstance(display, Window)
    return TabletRig(display, viewfinder)


def _open_speakers(stack: ExitStack, *, captioned: bool) -> Speakers:
    speakers = stack.enter_context(Speakers(announce, patient=True))
    if error := speakers.absence:
        announce(f"{error} {'The tour goes on with captions' if captioned else 'It goes on without sound'}.")
    return speakers


def _preview(session: Session, premises: Premises) -> Path:
    from vrguide.app.record import record  # late: FFmpeg is slow to load
    from vrguide.app.simulation import Simulation
    from vrguide.app.studio import Take

    folder = Path.cwd() if os.access(Path.cwd(), os.W_OK) else cache_folder()
    take = Take(
        folder / _PREVIEW_NAME, size=(960, 540), fps=10 if session.sources else 20, detail=session.detail
    )
    simulation = Simulation(
        session.programme,
        trace=session.trace,
        stats=session.stats,
        sources=session.sources,
        premises=premises,
    )
    record(simulation, take, min(session.seconds or PREVIEW_SECONDS, PREVIEW_SECONDS))
    return take.file
