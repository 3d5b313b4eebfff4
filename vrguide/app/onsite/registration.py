"""From a feed to the newest picture and the place from which it was taken."""

from vrguide.optics import Lens, Picture
from vrguide.sensing import Estimate, Feed
from vrguide_calibration.locating.locator import Locator
from vrguide_devices.recogniser.service import Recogniser

# Beyond either, an overlay would mislead. It takes a somewhat better pose to bring it back.
_POOR_POSITION, _POOR_HEADING, _RECOVERED = 15.0, 0.6, 0.8  # metres, radians, share
_STALE_AFTER = 1.5  # seconds; a frozen picture is worse than none
_RECOGNITION_TAKES = 0.5  # seconds, where the clock is not real


class Registration:
    def __init__(
        self,
        feed: Feed,
        lens: Lens,
        locator: Locator,
        recogniser: Recogniser | None,
        *,
        live: bool,
    ) -> None:
        """Unless `live`, recognition takes a fixed time on the feed's clock, so every run is the same."""
        self.locator, self.lens = locator, lens
        self.feed, self._calibrated_lens, self._recogniser = feed, lens, recogniser
        self._live = live
        self._began: float | None = None
        self._asked_at: float | None = None
        self.time = 0.0  # since the first capture
        self.picture: Picture | None = None
        self.troubles: tuple[str, ...] = ()
        self.poor = True

    @property
    def picture_age(self) -> float:
        """Seconds since the picture was taken; 0 with none."""
        return (
            self.time + self._began - self.picture.time if self.picture and self._began is not None else 0.0
        )

    def poll(self) -> Estimate | None:
        """None when the feed is over."""
        if (capture := self.feed.poll()) is None:
            return None
        self._began = capture.time if self._began is None else self._began
        self.time, self.troubles = capture.time - self._began, capture.troubles
        if capture.picture:
            self.picture, self.lens = capture.picture, self._calibrated_lens.at(capture.picture.size)
        elif self.picture and capture.time > self.picture.time + _STALE_AFTER:
            self.picture = None
        self._take_sighting()
        estimate = self.locator.update(capture)
        if capture.picture:
            self._ask_where(capture.picture, estimate)
        doubt = max(estimate.position_accuracy / _POOR_POSITION, estimate.heading_accuracy / _POOR_HEADING)
        self.poor = doubt > (_RECOVERED if self.poor else 1.0)
        return estimate

    def _take_sighting(self) -> None:
        if self._recogniser is None or self._asked_at is None:
            return
        if self._live or self.time >= self._asked_at + _RECOGNITION_TAKES:
            if sighting := self._recogniser.collect(wait=not self._live):
                self.locator.recognised(sighting)
            if self._recogniser.idle:
                self._asked_at = None

    def _ask_where(self, picture: Picture, estimate: Estimate) -> None:
        if self._recogniser and self._asked_at is None and self.locator.wants_recognition:
            x, _, z = estimate.site_from_camera.position
            near = None if estimate.source == "none" else (x, z)
            self._recogniser.submit(picture, self.lens, near, estimate.position_accuracy)
            self._asked_at = self.time
