"""The rigs of a visit on site: the tablet's own screen, and a recording of it."""

from collections.abc import Callable

from vrguide.app.onsite.registration import Registration
from vrguide.app.replay import Recorder
from vrguide.frame import Frame, FrameInput, Intents, View, field_of_view
from vrguide.sensing import Estimate
from vrguide.site.site import GUIDE
from vrguide.tablet.status import Status
from vrguide.tablet.tablet import Tablet
from vrguide.visit.visit import TICKS_PER_SECOND, Visit
from vrguide_devices.window import Window

_MINIMISED_WAIT = 0.05


class Viewfinder:
    """Puts a frame together from the registered picture, the state of the tour and the controls."""

    def __init__(self, registration: Registration, tablet: Tablet, visit: Visit) -> None:
        self.registration, self.tablet, self._visit = registration, tablet, visit
        self.can_hear = False

    def frame(self, time: float, estimate: Estimate, views: tuple[View, ...]) -> Frame:
        registration = self.registration
        intents = Intents(wishes=self.tablet.asking.take_wishes())
        frame_input = FrameInput(
            time, estimate.site_from_camera, intents, accuracy=estimate.position_accuracy
        )
        if not views:
            return Frame(frame_input, ())
        sprites = self.tablet.sprites(self._status(estimate), views[0].viewport[2:])
        backdrop = self.tablet.backdrop(registration.picture, registration.lens)
        return Frame(frame_input, views, backdrop=backdrop, sprites=sprites, legend=self.tablet.legend)

    def _status(self, estimate: Estimate) -> Status:
        guide, registration = self._visit.guide, self.registration
        assert guide is not None
        return Status(
            estimate=estimate,
            guide=self._visit.troupe.bodies[GUIDE].position,
            next_stop=guide.feature.id if guide.feature else next(iter(guide.itinerary.remaining), None),
            heard=guide.heard,
            troubles=registration.troubles,
            warning=guide.caution.danger.id if guide.caution.danger else None,
            poor=registration.poor,
            has_picture=registration.picture is not None,
            talk=self._visit.talk,
            can_hear=self.can_hear,
            subject=guide.subject,
            asked=self._visit.inquiry.asked,
        )


class TabletRig:
    def __init__(self, window: Window, viewfinder: Viewfinder) -> None:
        self._window, self._viewfinder = window, viewfinder

    def begin_frame(self) -> Frame | None:
        window, registration = self._window, self._viewfinder.registration
        controls = window.poll(0.0 if all(window.size) else _MINIMISED_WAIT)
        if controls.closing or controls.pressed & {"q", "escape"}:
            return None
        if controls.pressed & {"f", "f11"}:
            window.toggle_full_screen()
        size = window.size
        # Before the next picture comes in, since she tapped the one that is showing.
        if all(size) and (tap := self._viewfinder.tablet.touch(controls.pointer, size, registration.lens)):
            registration.locator.stand(tap.feet, tap.landmark, tap.pixel)
        if (estimate := registration.poll()) is None:
            return None
        views = (
            (View(estimate.site_from_camera, field_of_view(*size), 0, (0, 0, *size)),) if all(size) else ()
        )
        return self._viewfinder.frame(registration.time, estimate, views)

    def end_frame(self, frame: Frame) -> None:
        self._viewfinder.can_hear = frame.input.hearing.ready
        if frame.views:
            self._window.swap()


class FilmedTabletRig:
    """One frame to a tick, as sound needs. The feed moves on whenever its picture has had its time."""

    def __init__(
        self, viewfinder: Viewfinder, over: Callable[[float], bool], recorder: Recorder | None
    ) -> None:
        self._viewfinder, self._over, self._recorder = viewfinder, over, recorder
        self._estimate: Estimate | None = None
        self._tick = 0

    def begin_frame(self) -> Frame | None:
        time, registration = self._tick / TICKS_PER_SECOND, self._viewfinder.registration
        if self._tick and self._over(time):
            return None
        while self._estimate is None or registration.time < time - 1e-6:
            if (estimate := registration.poll()) is None:
                return None
            self._estimate = estimate
        views = self._recorder.views(self._tick, self._estimate.site_from_camera) if self._recorder else ()
        return self._viewfinder.frame(time, self._estimate, views)

    def end_frame(self, frame: Frame) -> None:
        if self._recorder:
            self._recorder.take(self._tick, frame)
        self._tick += 1
