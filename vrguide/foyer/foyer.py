"""A live visit's frame: menus, steering, the kiosk, and the visit that it holds."""

from collections.abc import Sequence
from dataclasses import replace

from vrguide.foyer.choices import Choice, ReturnToGuide
from vrguide.foyer.kiosk import Kiosk
from vrguide.foyer.menus.menus import Menus
from vrguide.foyer.menus.situation import Phase, Reply, Situation
from vrguide.foyer.steering import Steering
from vrguide.foyer.talk_button import TalkButton
from vrguide.foyer.viewpoints import Viewpoints
from vrguide.frame import Frame, FrameInput, Intents, Snapshot
from vrguide.talk import Talk
from vrguide.utterance import Line

_NO_INTENTS = Intents()
_DAWN = 0.8  # seconds in which a new visit's world comes out of the dark
_LONGEST_STEP = 2.0  # seconds; a stall uses up no more than this of anybody's time


class Foyer:
    def __init__(self, kiosk: Kiosk, menus: Menus) -> None:
        self.kiosk, self.menus = kiosk, menus
        self.paused = False
        self._steering, self._viewpoints = Steering(), Viewpoints()
        self._stay, self._visit, self._beginnings = kiosk.stay, kiosk.visit, kiosk.beginnings  # as last seen
        self._time = 0.0
        self._origin = 0.0  # the rig's time at which the visit's was 0
        self._dark = 0.0
        self._recentring = False
        self._put_off: list[Choice] = []
        self._awaited: set[Line] = set()
        self._talk, self._talk_button = Talk(), TalkButton()

    def recentre(self) -> None:
        """For staff: puts the guide and any menu in front of her."""
        self._viewpoints.come_back()
        self.kiosk.visit.recentre()
        self._recentring, self._dark = True, 1.0

    def step(self, frame: Frame) -> tuple[Snapshot, Frame]:
        kiosk, seen = self.kiosk, frame.input
        seconds, self._time = min(seen.time - self._time, _LONGEST_STEP), seen.time
        self._dark = max(self._dark - seconds / _DAWN, 0.0)
        kiosk.pass_time(seen, seconds, paused=self.paused)
        self._follow_kiosk()
        if self._put_off:
            self._apply(())
        for_menus = replace(frame, input=replace(seen, recentred=True)) if self._recentring else frame
        reply, self._recentring = self.menus.step(for_menus, self._situation(seen)), False
        self._apply(reply.choices)
        if ReturnToGuide() in reply.choices:
            self._viewpoints.come_back()
        self.paused = reply.paused
        snapshot, frame = self._viewpoints.advance(
            kiosk.visit, replace(frame, input=self._for_visit(seen, reply, seconds), choosing=reply.open)
        )
        self._awaited.update(snapshot.wanted)
        self._talk, settings = snapshot.talk, kiosk.stay.settings
        fade = max(snapshot.fade, reply.dim, self._dark)
        if fade != snapshot.fade or reply.paused:
            snapshot = replace(snapshot, fade=fade, captions=() if reply.paused else snapshot.captions)
        return snapshot, replace(
            frame,
            input=seen,
            boards=frame.boards + reply.boards,
            beams=frame.beams + reply.beams,
            pulses=frame.pulses + reply.pulses,
            caption_style=settings.captions,
            mono=settings.mono,
            draft=reply.draft,
            legend=reply.legend,
        )

    def _apply(self, choices: Sequence[Choice]) -> None:
        """A slow choice waits for one dark frame, so that the picture which hangs meanwhile is of nothing."""
        for choice in self._put_off:
            self.kiosk.apply(choice)
        self._put_off = []
        for choice in choices:
            if self._put_off or self.kiosk.rebuilds(choice):
                self._put_off.append(choice)
                self._dark = 1.0
            else:
                self.kiosk.apply(choice)
        self._follow_kiosk()

    def _follow_kiosk(self) -> None:
        kiosk = self.kiosk
        if kiosk.stay is not self._stay:
            self._stay, self._put_off = kiosk.stay, []
            self.menus.reset()
        if kiosk.visit is not self._visit:
            self._visit, self._steering, self._awaited, self._dark = kiosk.visit, Steering(), set(), 1.0
            self._talk = Talk()
        if kiosk.beginnings != self._beginnings:
            self._beginnings, self._origin = kiosk.beginnings, self._time

    def _situation(self, seen: FrameInput) -> Situation:
        kiosk, stay, visit = self.kiosk, self._stay, self._visit
        progress = visit.progress
        return Situation(
            stay.phase,
            stay.language,
            stay.tour,
            stay.period,
            stay.settings,
            self._viewpoints.site_from_stage(visit),
            guide=progress.guide,
            next_stop=progress.current or next(iter(progress.remaining), None),
            heard=progress.heard,
            reset_in=kiosk.reset_in,
            seconds_left=kiosk.seconds_left,
            pointed_at=visit.pointed_at if visit.guide else None,
            talk=self._talk,
            can_hear=seen.hearing.ready,
            subject=visit.guide.subject if visit.guide else None,
            asked=visit.inquiry.asked,
        )

    def _for_visit(self, seen: FrameInput, reply: Reply, seconds: float) -> FrameInput:
        stay, present = self._stay, seen.present and not reply.paused
        steered = self._steering.step(reply.hands if present else (), stay.settings, seconds)
        intents, squeezed = _NO_INTENTS, self._talk_button.step(seen)
        if present and stay.phase is Phase.TOUR:
            own = seen.intents  # a window's keys
            intents = Intents(
                walk=own.walk if any(own.walk) else steered.walk,
                turn=own.turn + steered.turn,
                aim=steered.aim,
                teleport=steered.teleport,
                wishes=(*stay.wishes, *own.wishes),
                talking=own.talking or squeezed,
            )
            stay.wishes.clear()
        # Speech that the last visitor waited for would let this one's guide begin sooner.
        utterances = tuple(each for each in seen.utterances if each.line in self._awaited)
        self._awaited.difference_update(each.line for each in utterances)
        return replace(
            seen, time=seen.time - self._origin, intents=intents, present=present, utterances=utterances
        )
