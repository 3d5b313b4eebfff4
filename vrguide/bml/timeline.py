"""The life of a block: its delivery, its start, the revisions of its plan, and its end."""

from vrguide.bml.agenda import Agenda
from vrguide.bml.block import BLOCK, Moment
from vrguide.bml.casting import Mishap, cast
from vrguide.bml.lobby import Lobby
from vrguide.bml.performers import Performers
from vrguide.bml.plan import Plan
from vrguide.bml.playback import Playback
from vrguide.bml.register import Register
from vrguide.bml.reports import Reports, impossible
from vrguide.bml.runs import Part, Run
from vrguide.bml.timing import Failure, Refusal
from vrguide.errors import suggest


class Timeline:
    def __init__(self, performers: Performers) -> None:
        self.reports, self.register = Reports(), Register(performers)
        self.lobby = Lobby(self.register, performers)
        self.playback = Playback(self.reports, self._part_done)
        self._performers = performers
        self._plans: dict[Run, Plan] = {}
        self._stale: Agenda[Plan] = Agenda()

    def deliver(self, run: Run) -> None:
        block = run.block
        run.actor = self.register.actor_for(block)
        twin = self.register.delivered(block.id)
        if twin and not (block.composition == "REPLACE" and twin.lane == run.lane):
            message = f'a block "{block.id}" has not ended yet. Use another id.'
            self.refuse(run, Mishap(None, Refusal(Failure.PARSING_FAILURE, message)), remembered=False)
            return
        if block.delivery.block is not None and not self._check_placement(run):
            return
        for name in (moment.block or "" for moment in block.after):
            if self.register.never_sent(name):
                self.reports.warn(run, None, self.no_such_block(name, run, "to wait for"))
        for name in block.interrupts:
            if other := self.register.delivered(name):
                self.cut(other)
        if block.composition == "REPLACE":
            self.clear(run.lane)
        self.register.deliver(run)
        for moment in block.before:
            if other := self.register.find(moment.block or ""):
                self.lobby.hold_back(other, Moment(BLOCK, moment.point, block=block.id), run)
        if not block.preplanned:
            self.register.queue(run)

    def start(self, group: list[Run]) -> None:
        for run in group:
            self.lobby.dismiss(run)
            run.start = self.reports.now
        mishaps = {run: cast(run, self._performers) for run in group}
        plan, losses = self._plan(mishaps)
        for run in plan.runs:
            for mishap in (*mishaps[run], *losses[run]):
                self.reports.warn(run, mishap.item, mishap.refusal)
            self._plans[run] = plan
            self.reports.predict(run)
            self.reports.progress(run, "start")
        for run in plan.runs:
            for part in run.parts.values():
                if not part.lost:
                    run.playing[part] = None
                    self.playback.schedule(part)
            for name in run.block.activates:
                self.activate(run, name)
            self._tell_watchers(run)
            self._end_if_done(run)

    def activate(self, by: Run, name: str) -> None:
        for run in self.register.live(name):
            self.lobby.activate(run)
        if not self.register.find(name):
            self.reports.warn(by, None, self.no_such_block(name, by, "to activate"))

    def no_such_block(self, name: str, by: Run, purpose: str) -> Refusal:
        others = (other for other in self.register.names() if other != by.block.id)
        remedy = suggest(name, others, "Send it first, or check the id.")
        return impossible(f'there is no block "{name}" {purpose}. {remedy}')

    def cut(self, run: Run) -> None:
        if run.end is not None:
            return
        if run.start is None:
            run.actor, run.start = run.actor or self.register.actor_for(run.block), self.reports.now
            self.reports.progress(run, "start")
        run.interrupted = True
        for part in run.parts.values():
            if part.over and self.playback.holds_open(part):
                self.playback.report_release(part)
            part.lost |= not part.over
            self.playback.remove(part)
        self._end(run)

    def clear(self, lane: tuple[str, bool], spared: Run | None = None) -> None:
        for run in self.register.lane(lane):
            if run is not spared:
                self.cut(run)
        for part in self.playback.showing(lane[0]):
            if part.run.lane == lane:
                self.playback.stop(part)

    def refuse(self, run: Run, mishap: Mishap, *, remembered: bool = True) -> None:
        self.reports.warn(run, mishap.item, mishap.refusal, refused=True)
        run.parts.clear()
        run.start = self.reports.now
        self._retire(run, remembered=remembered)

    def mark_stale(self, run: Run) -> None:
        if plan := self._plans.get(run):
            self._stale.put(plan, 0.0, (plan.runs[0].order,))

    def revise_next(self) -> bool:
        """Says whether there was a plan to revise."""
        if (plan := self._stale.take_due(0.0)) is None:
            return False
        plan.revise(self.reports.now)
        for run, item, message in plan.take_losses():
            self.reports.warn(run, item, impossible(message))
        for run in plan.runs:
            if run.end is None:
                self._reschedule(run)
        return True

    def _reschedule(self, run: Run) -> None:
        for part in list(run.playing):
            if part.lost:
                del run.playing[part]
                self.playback.remove(part)
            else:
                self.playback.schedule(part)
        self.reports.predict(run)
        self._tell_watchers(run)
        self._end_if_done(run)

    def _check_placement(self, run: Run) -> bool:
        moment = run.block.delivery
        other = run.links.get(moment.block or "")
        if other is None:
            refusal = self.no_such_block(moment.block or "", run, f"to place it at {moment}")
            self.refuse(run, Mishap(None, refusal))
            return False
        owner = other if moment.behaviour == BLOCK else other.parts.get(moment.behaviour)
        if (
            other.start is not None
            and not other.interrupted
            and not (owner and owner.time_of(moment.point) is not None)
        ):
            message = (
                f"it is placed at {moment}, which never came, so it follows that block. Check the point."
            )
            self.reports.warn(run, None, impossible(message))
        return True

    def _plan(self, mishaps: dict[Run, list[Mishap]]) -> tuple[Plan, dict[Run, list[Mishap]]]:
        """A block that loses something required is refused, and the others are planned again without it."""
        losses: dict[Run, list[Mishap]] = {run: [] for run in mishaps}
        while True:
            for run in list(losses):
                if fatal := next((m for m in (*mishaps[run], *losses[run]) if m.fatal), None):
                    self.refuse(run, fatal)
                    del losses[run]
            losses = {run: [] for run in losses}
            plan = Plan(list(losses), self.reports.now, self.playback.ledger, self.register)
            for run, item, message in plan.take_losses():
                losses[run].append(Mishap(item, impossible(message)))
            if not any(mishap.fatal for own in losses.values() for mishap in own):
                return plan, losses
            for run in losses:
                for name, part in run.parts.items():
                    self.playback.remove(part)
                    run.parts[name] = Part(run, part.order, part.behaviour, part.timing)

    def _part_done(self, part: Part) -> None:
        run = part.run
        run.playing.pop(part, None)
        if part.lost:
            self.mark_stale(run)
            self._tell_watchers(run)
        self._end_if_done(run)

    def _end_if_done(self, run: Run) -> None:
        if run.playing or run.end is not None:
            return
        if not any(map(self.playback.holds_open, run.parts.values())):
            self._end(run)
        elif self.register.is_queued(run):
            self.register.unqueue(run)
            self._tell_watchers(run)

    def _end(self, run: Run) -> None:
        self.reports.progress(run, "end")
        if run.interrupted:  # blocks that were planned with it may wait for its points
            self.mark_stale(run)
        self._retire(run)

    def _retire(self, run: Run, *, remembered: bool = True) -> None:
        run.end = self.reports.now
        run.playing.clear()
        self.lobby.dismiss(run)
        self.register.retire(run, remembered=remembered)
        self._tell_watchers(run)
        self._plans.pop(run, None)
        run.watchers.clear()
        for part in run.parts.values():
            part.forget_sound()

    def _tell_watchers(self, run: Run) -> None:
        """Followers are revised only for news, or each end would run down a whole chain of them."""
        followers = []
        for watcher in run.watchers:
            if watcher.start is None:
                self.lobby.wake(watcher)
            elif self._plans.get(watcher) is not self._plans.get(run):
                followers.append(watcher)
        told, run.told = run.told, run.outline() if followers else None
        for follower in followers if run.told != told else ():
            self.mark_stale(follower)
