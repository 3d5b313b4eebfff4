"""A visit on site in a headset. The camera sits on the headset's front and looks where it does."""

from collections import deque
from dataclasses import replace

from vrguide.app.onsite.anchor import Anchor
from vrguide.app.onsite.registration import Registration
from vrguide.foyer.talk_button import TalkButton
from vrguide.frame import Frame, FrameInput, Intents
from vrguide.sensing import Estimate
from vrguide.space import Pose
from vrguide_devices.openxr.rig import HeadsetRig
from vrguide_devices.openxr.shot import Shot

_REMEMBERED = 256  # head poses: two seconds at the fastest headset's rate
_LEAD = 0.03  # seconds by which a frame's head pose is predicted, at 70 to 90 Hz


class OnSiteHeadsetRig:
    """Gives the headset's frames with the site as their stage. Her real hands need no drawing."""

    def __init__(self, headset: HeadsetRig, registration: Registration) -> None:
        self._headset, self._registration = headset, registration
        self._heads: deque[tuple[float, Pose]] = deque(maxlen=_REMEMBERED)  # on the feed's clock
        self._anchor: Anchor | None = None
        self._talk_button = TalkButton()

    def begin_frame(self) -> Frame | None:
        # The locator works first, so that the head pose is as fresh as can be when drawing begins.
        if (estimate := self._registration.poll()) is None or (frame := self._headset.begin_frame()) is None:
            return None
        head = frame.input.stage_from_head
        if head is None:
            return replace(frame, input=replace(frame.input, hands=(), accuracy=estimate.position_accuracy))
        site_from_stage = self._place(estimate, frame.input, head)
        placed = replace(
            frame.input,
            stage_from_head=site_from_stage @ head,
            accuracy=estimate.position_accuracy,
            intents=Intents(talking=self._talk_button.step(frame.input)),
            hands=(),
            recentred=False,
        )
        views = (replace(view, stage_from_eye=site_from_stage @ view.stage_from_eye) for view in frame.views)
        return replace(frame, input=placed, views=tuple(views))

    def end_frame(self, frame: Frame) -> None:
        self._headset.end_frame(frame)

    def _place(self, estimate: Estimate, frame: FrameInput, head: Pose) -> Pose:
        registration, now = self._registration, self._registration.time + _LEAD
        before, last_head = self._heads[-1] if self._heads else (now, head)
        self._anchor = anchor = self._anchor or Anchor(estimate, head)
        if frame.recentred:
            anchor.keep(anchor.site_from_stage @ last_head, head)
            self._heads.clear()
            self._headset.shot = None
        self._heads.append((now, head))
        taken_at = registration.time - registration.picture_age
        _, then = min(self._heads, key=lambda remembered: abs(remembered[0] - taken_at))
        anchor.correct(estimate, then, now - before)
        picture, shown = registration.picture, self._headset.shot
        if picture is None or shown is None or shown.picture is not picture:
            self._headset.shot = Shot(picture, registration.lens, then) if picture else None
        return anchor.site_from_stage
