"""The one timeline of every character. Blocks go in; feedback and cues for the bodies come out."""

import math
from collections.abc import Iterable
from dataclasses import replace

from vrguide.bml import network
from vrguide.bml.feedback import Feedback, Warned
from vrguide.bml.natures import NOT_YET
from vrguide.bml.performers import Performers
from vrguide.bml.reading import Reading
from vrguide.bml.reports import impossible
from vrguide.bml.runs import Part
from vrguide.bml.signals import direct, signal
from vrguide.bml.timeline import Timeline
from vrguide.bml.timing import Cue, Failure, Refusal

MOST_BLOCKS = 25_000  # playing or waiting at once
_SPARE = 100  # beyond that for REPLACE, which is how a full queue is cleared
_PREPARED = 16  # blocks whose speech is asked for long before their turn


class Realizer:
    def __init__(self, performers: Performers) -> None:
        self._performers = performers
        self._timeline = timeline = Timeline(performers)
        self._reports, self._register = timeline.reports, timeline.register
        self._lobby, self._playback = timeline.lobby, timeline.playback
        self._next_due = math.inf  # every change to the timeline ends in `_catch_up`, which notes it
        network.warm_up()

    @property
    def now(self) -> float:
        return self._reports.now

    @property
    def idle(self) -> bool:
        """Nothing more will happen unless a block is sent: what is left persists, or awaits activation."""
        return not (self._playback.agenda or self.waiting or self._lobby.next_alarm() < math.inf)

    @property
    def waiting(self) -> bool:
        """For speech."""
        return self._lobby.awaits_speech

    def settled(self, block_ids: Iterable[str]) -> bool:
        """As `idle`, for these blocks alone."""
        runs = (run for name in block_ids for run in self._register.live(name))
        return all(self._lobby.is_dormant(run) if run.start is None else not run.playing for run in runs)

    def take_feedback(self) -> list[Feedback]:
        return self._reports.take()

    def prepare(self, reading: Reading) -> None:
        """Asks for the speech of the first blocks, so that it is at hand when they are sent."""
        for block in reading.blocks[:_PREPARED]:
            for speech in block.speeches():
                self._performers.utterance(self._register.actor_for(block), speech)

    def send(self, *readings: Reading) -> list[str]:
        """Blocks that come at once may refer to each other in any order. Gives the ids of those taken."""
        taken = []
        for reading in readings:
            actors = {block.id: self._register.actor_for(block) for block in reading.blocks}
            for warning in reading.warnings:
                self._reports.add(replace(warning, time=self.now, actor=actors.get(warning.block, "")))
            for block in reading.blocks:
                if len(self._register) >= MOST_BLOCKS + _SPARE * (block.composition == "REPLACE"):
                    message = (
                        f"{block.place(block.line)}: {MOST_BLOCKS} blocks have not ended. Send it later."
                    )
                    kind = Failure.IMPOSSIBLE_TO_SCHEDULE
                    self._reports.add(Warned(self.now, actors[block.id], block.id, "", kind, message, True))
                    continue
                run = self._register.add(block, self.now)
                self._lobby.admit(run)
                taken.append(run.block.id)
                if len(self._lobby) <= _PREPARED:
                    self._lobby.ask_for_speech(run)
        self._catch_up()
        return taken

    def interrupt(self, *block_ids: str) -> None:
        for name in block_ids:
            for run in self._register.live(name):
                self._timeline.cut(run)
        self._catch_up()

    def advance(self, time: float) -> None:
        """Reports all that falls due up to `time`, each at its exact moment."""
        if self._lobby.awaits_speech:
            self._lobby.listen_for_speech()
            self._catch_up()
        reports = self._reports
        while self._next_due <= time:
            reports.now = max(reports.now, self._next_due)
            self._catch_up()
        if time > reports.now:
            reports.now = time

    def cues(self, actor: str) -> list[Cue]:
        """What the actor is doing now, in the order in which it began. Never change the list."""
        return self._playback.cues(actor)

    def expect_end(self, actor: str, cue: Cue, end: float) -> None:
        """Takes the body's word on a predicted cue, after every tick. An end not after now is final."""
        now, planned = self._reports.now, cue.times["end"]
        if end > now and _near_enough(end, planned, now):  # as at most ticks
            return
        part = self._playback.part_of(actor, cue)
        if part is None or part.over:
            return
        end = max(end, now + NOT_YET) if end > now else now
        if part.has_set_end and end <= (agreed := part.times["start"] + part.phases[0].preferred):
            end = agreed
        if end > now and (end == part.times["end"] or _near_enough(end, part.times["end"], now)):
            return
        part.times["end"] = end
        self._timeline.mark_stale(part.run)
        self._catch_up()

    def fail(self, actor: str, cue: Cue, refusal: Refusal) -> None:
        """The body could not do it after all."""
        if part := self._playback.part_of(actor, cue):
            self._reports.warn(part.run, part.behaviour, refusal)
            self._playback.stop(part)
            self._catch_up()

    def _catch_up(self) -> None:
        """Does all that is due at this instant, each thing before whatever may depend on it."""
        timeline, now = self._timeline, self.now
        while True:
            if timeline.revise_next():
                continue
            if part := self._playback.agenda.take_due(now):
                self._play(part)
            elif run := self._lobby.next_delivery(now):
                timeline.deliver(run)
            elif group := self._lobby.next_group(now):
                self._report_deadlocks()
                timeline.start(group)
            elif not self._report_deadlocks():
                self._next_due = min(self._playback.agenda.earliest(), self._lobby.next_alarm())
                return

    def _play(self, part: Part) -> None:
        starting = not part.reported
        if starting:
            refusal = (
                self._playback.show(part) if part.bodily else direct(part, self._timeline, self._performers)
            )
            if refusal:
                self._reports.warn(part.run, part.behaviour, refusal)
                self._playback.stop(part)
                return
        self._playback.pass_point(part)
        if starting and not part.bodily:
            signal(part, self._timeline)

    def _report_deadlocks(self) -> bool:
        deadlocks, self._lobby.deadlocks = self._lobby.deadlocks, []
        for run, other in deadlocks:
            message = f'it and "{other.block.id}" wait for each other, so it goes first. Let only one wait.'
            self._reports.warn(run, None, impossible(message))
        return bool(deadlocks)


def _near_enough(end: float, planned: float, now: float) -> bool:
    """Whether a plan may stand. The nearer its end is, the more exact it must be."""
    return planned >= now + NOT_YET and abs(end - planned) < 0.005 + 0.1 * (planned - now)
