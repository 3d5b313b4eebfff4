"""The timeline of every character: takes blocks, plans them when they start, and reports their progress."""

import math
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Protocol

from vrguide.bml.actions import PLAIN, BodyAction, Pointing, Speech, Wait
from vrguide.bml.block import BLOCK, Behaviour, Block, Constraint, Moment, moments
from vrguide.bml.feedback import BlockProgress, Feedback, Forecast, Prediction, SyncProgress, Warned
from vrguide.bml.plan import Claim, Context, Plan
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Cue, Failure, Phase, Refusal, Timing
from vrguide.errors import suggest
from vrguide.utterance import Utterance

MOST_BLOCKS = 1000  # playing or waiting at once
_REMEMBERED_BLOCKS = 256  # ended ones, to which a new block may still refer
_NOT_YET = 0.04  # a walk's end is kept this far ahead, more than a tick, until the body has arrived
_WORTH_REPORTING = 0.5  # seconds by which a block's end must move for a new prediction


class Performers(Protocol):
    """The characters, as the realizer sees them."""

    def actors(self) -> list[str]:
        """The first takes the blocks that name nobody."""

    def utterance(self, actor: str, speech: Speech) -> Utterance | None:
        """None until it has been synthesised; the block waits for it."""

    def plan(self, actor: str, action: BodyAction) -> Timing | Refusal: ...


@dataclass(slots=True, eq=False)
class _Run:
    block: Block
    actor: str
    plan: Plan | None = None  # None while it waits to start
    reported: dict[str, int] = field(default_factory=dict)  # how many points of each behaviour
    due: float = math.inf  # of its next report
    promised_end: float = math.nan


class Realizer:
    def __init__(self, performers: Performers) -> None:
        self.now = 0.0
        self._performers = performers
        self._runs: dict[str, _Run] = {}  # in order of arrival
        self._ended: OrderedDict[str, dict[tuple[str, str], float]] = OrderedDict()
        self._feedback: list[Feedback] = []

    @property
    def idle(self) -> bool:
        return not self._runs

    @property
    def waiting(self) -> bool:
        return any(run.plan is None for run in self._runs.values())

    def take_feedback(self) -> list[Feedback]:
        taken, self._feedback = self._feedback, []
        return taken

    def actor_for(self, block: Block) -> str:
        return block.actor or self._performers.actors()[0]

    def send(self, reading: Reading) -> None:
        block = reading.blocks[0] if reading.blocks else None
        actor = self.actor_for(block) if block else ""
        self._feedback += [replace(warning, time=self.now, actor=actor) for warning in reading.warnings]
        if block is None:
            return
        if refusal := self._objection(block, actor):
            message = f"{block.place(1)}: {refusal.message}"
            self._feedback.append(Warned(self.now, actor, block.id, "", refusal.type, message, refused=True))
            return
        if block.composition == "REPLACE":
            for run in [run for run in self._runs.values() if run.actor == actor]:
                self._cut(run)
            self._revise_followers()
        self._runs[block.id] = _Run(block, actor)
        self.advance(self.now)

    def advance(self, time: float) -> None:
        """Reports all that falls due up to `time`, each at its exact moment."""
        self._start_those_ready()
        while self._runs and (run := min(self._runs.values(), key=lambda run: run.due)).due <= time:
            self.now = max(self.now, run.due)
            self._report_next(run)
        self.now = time

    def cues(self, actor: str) -> list[Cue]:
        """What the actor is doing now."""
        return [
            cue
            for run in self._runs.values()
            if run.actor == actor and run.plan
            for cue in run.plan.cues.values()
            if cue.times["start"] <= self.now < cue.times["end"]
        ]

    def expect_end(self, cue: Cue, end: float) -> None:
        """Takes the body's word on a predicted cue, after every tick. An end not after now is final."""
        block, _, name = cue.id.partition(":")
        planned = cue.times["end"]
        if end > self.now:
            end = max(end, self.now + _NOT_YET)
            if planned >= self.now + _NOT_YET and abs(end - planned) < 0.02 + 0.1 * (planned - self.now):
                return
        self._revise(self._runs[block], {name: max(end, self.now)})
        self._revise_followers()

    def _revise_followers(self) -> None:
        for run in self._runs.values():
            if run.plan and run.plan.looks_outside:
                self._revise(run, {})

    def _objection(self, block: Block, actor: str) -> Refusal | None:
        if actor not in (actors := self._performers.actors()):
            return Refusal(
                Failure.NO_SUCH_TARGET, f'there is no character "{actor}". {suggest(actor, actors)}'
            )
        replacing = block.composition == "REPLACE"
        if (twin := self._runs.get(block.id)) and not (replacing and twin.actor == actor):
            return Refusal(
                Failure.PARSING_FAILURE, f'a block "{block.id}" has not ended yet. Use another id.'
            )
        if len(self._runs) >= MOST_BLOCKS and not replacing:
            return Refusal(
                Failure.IMPOSSIBLE_TO_SCHEDULE, f"{MOST_BLOCKS} blocks have not ended. Send it later."
            )
        return None

    def _start_those_ready(self) -> None:
        busy: set[str] = set()
        unplanned: set[str] = set()
        for run in list(self._runs.values()):
            if run.plan is None:
                queued = run.block.composition == "APPEND" and run.actor in busy
                if (
                    queued
                    or not self._has_speech(run)
                    or any(moment.block in unplanned for moment in moments(run.block.relations()))
                ):
                    unplanned.add(run.block.id)
                else:
                    self._start(run)
            if run.block.id in self._runs:
                busy.add(run.actor)

    def _has_speech(self, run: _Run) -> bool:
        return None not in [self._performers.utterance(run.actor, text) for text in run.block.speeches()]

    def _start(self, run: _Run) -> None:
        block = run.block
        # Pointing chooses its hand first, so that a gesture that names none can take the other.
        in_turn = sorted(block.behaviours, key=lambda behaviour: not isinstance(behaviour.action, Pointing))
        timings = {behaviour.id: self._timing(run.actor, behaviour) for behaviour in in_turn}
        plan = Plan(block, timings, self.now, Context(self._time_of, lambda: self._claims_beside(run)))
        losses = plan.take_losses()
        fatal = [loss for loss in losses if loss[0].required][:1]
        self._warn(run, fatal or losses, refused=bool(fatal))
        if fatal:
            del self._runs[block.id]
            return
        run.plan, run.reported = plan, dict.fromkeys(plan.cues, 0)
        self._replanned(run, plan)
        self._feedback.append(BlockProgress(self.now, run.actor, block.id, "start"))

    def _timing(self, actor: str, behaviour: Behaviour) -> Timing | Refusal:
        action = behaviour.action
        if isinstance(action, Wait):
            free = Phase(0, 0, hold=True)
            return Timing(action, PLAIN, (free if action.duration is None else _exactly(action.duration),))
        if isinstance(action, Speech):
            utterance = self._performers.utterance(actor, action)
            assert utterance is not None
            return _speech_timing(action, utterance)
        timing = self._performers.plan(actor, action)
        if isinstance(timing, Timing) and timing.predicted:  # only the body can say how long it takes
            return replace(timing, phases=(_exactly(max(timing.phases[0].preferred, _NOT_YET)),))
        return timing

    def _time_of(self, moment: Moment) -> float | None:
        run = self._runs.get(moment.block or "")
        timetable = run.plan.timetable() if run and run.plan else self._ended.get(moment.block or "", {})
        return timetable.get((moment.behaviour, moment.point))

    def _warn(
        self, run: _Run, losses: list[tuple[Behaviour | Constraint, Refusal]], *, refused: bool
    ) -> None:
        for item, refusal in losses:
            message = f"{run.block.place(item.line)}: {refusal.message}"
            self._feedback.append(
                Warned(self.now, run.actor, run.block.id, item.id, refusal.type, message, refused)
            )

    def _claims_beside(self, run: _Run) -> list[Claim]:
        others = (other for other in self._runs.values() if other is not run and other.actor == run.actor)
        return [claim for other in others if other.plan for claim in other.plan.claims()]

    def _revise(self, run: _Run, ends: dict[str, float]) -> None:
        assert run.plan is not None
        run.plan.revise(self.now, ends)
        self._warn(run, run.plan.take_losses(), refused=False)
        self._replanned(run, run.plan)

    def _replanned(self, run: _Run, plan: Plan) -> None:
        run.due = _next_point(run, plan)[0]
        if not abs(plan.end - run.promised_end) < _WORTH_REPORTING:
            run.promised_end = plan.end
            forecasts = tuple(
                Forecast(
                    b.id, b.element, {point: t - plan.start for point, t in plan.cues[b.id].times.items()}
                )
                for b in run.block.behaviours
                if b.id in plan.cues
            )
            self._feedback.append(
                Prediction(self.now, run.actor, run.block.id, plan.start, plan.end, forecasts)
            )

    def _report_next(self, run: _Run) -> None:
        plan = run.plan
        assert plan is not None
        _, name, point = _next_point(run, plan)
        if name:
            self._feedback.append(SyncProgress(self.now, run.actor, run.block.id, name, point, plan.start))
            run.reported[name] += 1
            run.due = _next_point(run, plan)[0]
            return
        self._finish(run)
        self._start_those_ready()

    def _cut(self, run: _Run) -> None:
        if run.plan is None:
            self._feedback.append(BlockProgress(self.now, run.actor, run.block.id, "start"))
        self._finish(run)

    def _finish(self, run: _Run) -> None:
        del self._runs[run.block.id]
        self._feedback.append(BlockProgress(self.now, run.actor, run.block.id, "end"))
        timetable = run.plan.timetable() if run.plan else {}
        passed = {point: time for point, time in timetable.items() if time <= self.now}
        self._ended.pop(run.block.id, None)
        self._ended[run.block.id] = {(BLOCK, "start"): self.now, **passed, (BLOCK, "end"): self.now}
        if len(self._ended) > _REMEMBERED_BLOCKS:
            self._ended.popitem(last=False)


def _next_point(run: _Run, plan: Plan) -> tuple[float, str, str]:
    """Time, behaviour and point of the next report. With no behaviour, it is the block's end."""
    coming = [
        (time, name, point)
        for name, cue in plan.cues.items()
        for point, time in list(cue.times.items())[run.reported[name] :][:1]
    ]
    return min(coming, key=lambda report: report[0], default=(plan.end, "", ""))


def _exactly(seconds: float) -> Phase:
    return Phase(seconds, seconds, seconds)


def _speech_timing(speech: Speech, utterance: Utterance) -> Timing:
    """A marker falls where the next word starts, or where the last one ends."""
    edges = [*(word.start for word in utterance.words), utterance.words[-1].end if utterance.words else 0.0]
    times = [0.0, *(edges[word] for _, word, _ in speech.markers), utterance.duration]
    phases = tuple(_exactly(max(later - earlier, 0.0)) for earlier, later in pairwise(times))
    points = ("start", *(name for name, *_ in speech.markers), "end")
    return Timing(speech, points, phases, frozenset({"voice"}), utterance=utterance)
