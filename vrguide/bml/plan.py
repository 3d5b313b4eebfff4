"""Blocks that start together: which behaviours play and when, revised as walks take their real time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vrguide.bml.actions import HELD
from vrguide.bml.agenda import SAME_TIME
from vrguide.bml.block import BLOCK, BLOCK_POINTS, Behaviour, Constraint, Moment, Relation
from vrguide.bml.claims import Claim, Ledger, busy
from vrguide.bml.natures import commit, write_cue
from vrguide.bml.register import Register
from vrguide.bml.runs import Instant, Part, Run, Tie, in_turn
from vrguide.bml.solver import Solver
from vrguide.errors import suggest


class Loss(NamedTuple):
    run: Run
    item: Behaviour | Constraint
    message: str


@dataclass(slots=True, eq=False)
class _Demand:
    """What one behaviour or constraint asks of the times."""

    run: Run
    item: Behaviour | Constraint
    part: Part | None
    ties: list[Tie]


class _DanglingError(Exception):
    """A sync expression names nothing."""


class Plan:
    def __init__(self, runs: Sequence[Run], now: float, ledger: Ledger, register: Register) -> None:
        """The runs have their parts, and links to all the blocks that they name and that have a start."""
        self.runs, self._ledger, self._register = runs, ledger, register
        self._losses: list[Loss] = []
        self._demands: list[_Demand] = []
        self._turns: dict[tuple[Part, Part], Tie] = {}  # behaviours put in order to share a body part
        for run in runs:
            for part in run.parts.values():
                self._read(_Demand(run, part.behaviour, part, []))
            for constraint in run.block.constraints:
                self._read(_Demand(run, constraint, None, []))
        self._demands.sort(key=lambda demand: not demand.item.required)
        while not self._attempt(now):
            pass
        for part in self.parts():
            commit(part)
        self._publish()

    def parts(self) -> list[Part]:
        return [demand.part for demand in self._demands if demand.part and not demand.part.lost]

    def take_losses(self) -> list[Loss]:
        taken, self._losses = self._losses, []
        return taken

    def revise(self, now: float) -> None:
        """Moves what is still to come, given the ends of walks, other blocks' times, and what was cut."""
        while self._drop_dangling():
            pass
        ties = [tie for demand in self._demands for tie in demand.ties if not _fault_in(tie)]
        ties = [*self._present_order(), *ties]  # better late than two things at once with one body part
        parts = self.parts()
        if ties or not all(
            part.timing.predicted and part.reported for part in parts
        ):  # a lone walk is as told
            solver = Solver(parts, ties, now)
            solver.impose_nearly(ties)
            for part, times in solver.settle().items():
                part.times = times
        self._publish()

    def _read(self, demand: _Demand) -> None:
        try:
            demand.ties = [_tie(demand.run, relation, self._register) for relation in demand.item.relations]
        except _DanglingError as fault:
            self._drop(demand, str(fault))
        else:
            self._demands.append(demand)

    def _attempt(self, now: float) -> bool:
        """False once something has been dropped or put in order, for another attempt."""
        if self._drop_dangling():
            return False
        parts = self.parts()
        solver = Solver(parts, [*(tie for d in self._demands for tie in d.ties), *self._turns.values()], now)
        impossible = [(d, fault) for d in self._demands if d.ties and (fault := solver.impose(d.ties))]
        for demand, fault in impossible:
            self._drop(demand, fault.explain(demand.run, now))
        if impossible:
            return False
        solver.keep_natural()
        for turn in self._turns.values():
            solver.impose([turn])
        times = solver.settle()
        if self._settle_clashes(times):
            return False
        for part in parts:
            part.times = times[part]
        return True

    def _drop(self, demand: _Demand, message: str) -> None:
        self._losses.append(Loss(demand.run, demand.item, message))
        self._demands = [other for other in self._demands if other is not demand]
        if demand.part:
            demand.part.lost = True
            self._turns = {pair: turn for pair, turn in self._turns.items() if demand.part not in pair}

    def _drop_dangling(self) -> bool:
        """Drops what refers to a point that will not come, unless it has begun."""
        before = len(self._losses)
        self._demands = [d for d in self._demands if d.run.end is None and not (d.part and d.part.lost)]
        for demand in self._demands:
            if not (demand.part and demand.part.reported) and (
                fault := next(filter(None, map(_fault_in, demand.ties)), None)
            ):
                self._drop(demand, fault)
        return len(self._losses) > before

    def _settle_clashes(self, times: dict[Part, dict[str, float]]) -> bool:
        """Whoever came first keeps a body part. Two timed behaviours are first asked to make room in turn."""
        granted, changed = Ledger(), False
        named = {owner for demand in self._demands for tie in demand.ties for owner, _ in tie[:2]}
        claimants = [(d, d.part) for d in self._demands if d.part and d.part.timing.claims]
        for demand, part in sorted(claimants, key=lambda claimant: -claimant[1].priority):
            claim = Claim.of(part, times[part])
            outside = self._ledger.obstacle(claim)
            if (held := outside or granted.obstacle(claim)) is None:
                granted.enter(claim)
                continue
            changed, holder = True, held.part
            if (
                outside
                or part not in named
                or (holder, part) in self._turns
                or holder.priority > part.priority
            ):
                self._drop(demand, busy(holder, part))
            else:
                first = (held.release, held.start) <= (claim.release + SAME_TIME, claim.start)
                self._turns[holder, part] = in_turn(holder, part) if first else in_turn(part, holder)
                granted.enter(claim)
        return changed

    def _present_order(self) -> Iterator[Tie]:
        """Each user of a body part waits for the equal that now comes before it."""
        last_user: dict[tuple[str, str, float], Part] = {}
        for part in sorted(self.parts(), key=lambda part: part.times["start"]):
            for name in sorted(part.timing.claims):
                contest = (part.run.actor, name, part.priority)
                if contest in last_user and not part.behaviour.takes_over:
                    yield in_turn(last_user[contest], part)
                if not part.behaviour.persistence:
                    last_user[contest] = part

    def _publish(self) -> None:
        playing = [part for part in self.parts() if not part.over]
        for part in playing:
            self._ledger.enter(Claim.of(part, part.times))
        self._linger(playing)
        for part in playing:
            write_cue(part)

    def _linger(self, parts: Sequence[Part]) -> None:
        """A gaze or posture with no set end lasts as long as its block, or until another needs the body."""
        named = {instant for demand in self._demands for tie in demand.ties for instant in tie[:2]}
        for part in parts:
            holding = part.points == HELD and part.reported <= HELD.index("relax")
            if holding and (part, "relax") not in named and (part, "end") not in named:
                times, end = part.times, part.run.time_of("end") or 0.0
                longer = max(min(end - times["end"], self._ledger.next_need(part) - times["relax"]), 0.0)
                times["relax"] += longer
                times["end"] += longer
                self._ledger.enter(Claim.of(part, times))


def _tie(run: Run, relation: Relation, register: Register) -> Tie:
    gap = relation.first.offset - relation.second.offset
    first, second = _instant(run, relation.first, register), _instant(run, relation.second, register)
    return Tie(first, second, gap, relation.equal)


def _instant(run: Run, moment: Moment, register: Register) -> Instant:
    home = run if moment.block is None else run.links.get(moment.block)
    if home is None or home.start is None:
        others = [] if home else [*run.parts, *(name for name in register.names() if name != run.block.id)]
        remedy = suggest(moment.block or "", others, "Send that first, or both at once.")
        raise _DanglingError(
            f'it refers to {moment}, but no block "{moment.block}" was sent and can start before this one. '
            + remedy
        )
    owner = home if moment.behaviour == BLOCK else home.parts.get(moment.behaviour)
    if owner is None:
        dropped = any(behaviour.id == moment.behaviour for behaviour in home.block.behaviours)
        remedy = suggest(moment.behaviour, () if dropped else home.parts, "Mend that first.")
        raise _DanglingError(f"it refers to {moment}, which is missing or was dropped. {remedy}")
    points = BLOCK_POINTS if isinstance(owner, Run) else owner.points
    point = moment.point if isinstance(owner, Run) else owner.spelling(moment.point)
    if point not in points:
        raise _DanglingError(f"there is no point {moment}. {suggest(moment.point, points)}")
    return owner, point


def _fault_in(tie: Tie) -> str | None:
    for owner, point in tie[:2]:
        if isinstance(owner, Part) and owner.lost and not owner.comes(point):
            return f"it refers to {owner.cue.id}:{point}, which was dropped or cut. Mend that first."
    return None
