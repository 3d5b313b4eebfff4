"""Behaviours as they play: their sync points falling due, and their contests over body parts."""

from collections.abc import Callable

from vrguide.bml.agenda import Agenda
from vrguide.bml.block import Persistence
from vrguide.bml.claims import Ledger, Verdict, busy, judge
from vrguide.bml.feedback import SyncProgress
from vrguide.bml.reports import Reports, impossible
from vrguide.bml.runs import Part
from vrguide.bml.timing import STANCE, Cue, Refusal

MOST_AT_ONCE = 100  # behaviours on one body
_NO_CUES: list[Cue] = []


class Playback:
    def __init__(self, reports: Reports, done: Callable[[Part], None]) -> None:
        """`done` is told of each part that has passed its last point, or is lost, or stops persisting."""
        self.ledger = Ledger()
        self.agenda: Agenda[Part] = Agenda()
        self._reports, self._done = reports, done
        self._showing: dict[str, dict[Cue, Part]] = {}  # by actor
        self._listed: dict[str, tuple[list[Cue], list[Cue]]] = {}  # his cues, and those of them that are over

    def schedule(self, part: Part) -> None:
        """Of points at one time, the ends come before the starts."""
        rank = (not part.reported, part.run.order, part.order)
        self.agenda.put(part, part.times[part.points[part.reported]], rank)

    def showing(self, actor: str) -> list[Part]:
        return list(self._showing.get(actor, {}).values())

    def cues(self, actor: str) -> list[Cue]:
        """A movement that was given too little time goes on for a moment after its last point."""
        if (listed := self._listed.get(actor)) is None:
            if not (showing := self._showing.get(actor)):
                return _NO_CUES
            listed = self._listed[actor] = list(showing), [cue for cue, part in showing.items() if part.over]
        for cue in listed[1]:
            if cue.times["end"] <= self._reports.now:
                self._hide(actor, cue)
                return self.cues(actor)
        return listed[0]

    def part_of(self, actor: str, cue: Cue) -> Part | None:
        showing = self._showing.get(actor)
        return showing.get(cue) if showing else None

    def forget(self, actor: str) -> None:
        self._showing.pop(actor, None)
        self._listed.pop(actor, None)

    def show(self, part: Part) -> Refusal | None:
        """Gives a behaviour the body, unless another keeps that."""
        showing, now = self._showing.setdefault(part.run.actor, {}), self._reports.now
        rivals = [rival for rival in showing.values() if rival.held]
        verdicts = [(rival, judge(rival, part, now)) for rival in rivals]
        for rival, verdict in verdicts:
            if verdict is Verdict.REFUSE:
                return impossible(busy(rival, part))
        if len(showing) >= MOST_AT_ONCE and len(self.cues(part.run.actor)) >= MOST_AT_ONCE:
            return impossible(f"{MOST_AT_ONCE} behaviours are playing on this body. Start it later.")
        for rival, verdict in verdicts:
            if verdict is Verdict.CUT:
                if not part.behaviour.takes_over:
                    self._reports.warn(rival.run, rival.behaviour, impossible(busy(part, rival)))
                self.stop(rival)
            elif verdict is Verdict.REPLACE:
                taken = rival.held & (part.held | part.timing.displaces)
                rival.held -= taken
                if STANCE in taken or not rival.held:
                    self.release(rival)
        showing[part.cue] = part
        self._listed.pop(part.run.actor, None)
        return None

    def pass_point(self, part: Part) -> None:
        self._report(part, part.points[part.reported])
        part.reported += 1
        if not part.over:
            self.schedule(part)
            return
        self.ledger.remove(part)
        self._listed.pop(part.run.actor, None)
        if part.bodily and part.cue.times["end"] <= self._reports.now:
            self._hide(part.run.actor, part.cue)
        self._done(part)

    def stop(self, part: Part) -> None:
        """It reports nothing more, and the body lets go of it in its own time."""
        if part.over and part.behaviour.persistence:
            self.release(part)
        elif not part.over:
            part.run.interrupted |= part.reported > 0
            part.lost = True
            self.remove(part)
            self._done(part)

    def release(self, part: Part) -> None:
        """Ends one that persists."""
        if part.cue not in self._showing.get(part.run.actor, {}):
            return
        part.lost = not part.over
        self.remove(part)
        if part.behaviour.persistence is Persistence.HOLDS_BLOCK:
            self.report_release(part)
        self._done(part)

    def report_release(self, part: Part) -> None:
        for point in part.timing.points[part.reported :]:
            self._report(part, point)

    def remove(self, part: Part) -> None:
        self.agenda.cancel(part)
        self.ledger.remove(part)
        self._hide(part.run.actor, part.cue)

    def holds_open(self, part: Part) -> bool:
        persists = part.behaviour.persistence is Persistence.HOLDS_BLOCK
        return persists and part.cue in self._showing.get(part.run.actor, {})

    def _hide(self, actor: str, cue: Cue) -> None:
        if self._showing.get(actor, {}).pop(cue, None):
            self._listed.pop(actor, None)

    def _report(self, part: Part, point: str) -> None:
        run, now = part.run, self._reports.now
        self._reports.add(
            SyncProgress(now, run.actor, run.block.id, part.behaviour.id, point, run.start or 0.0)
        )
