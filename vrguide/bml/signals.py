"""The behaviours that take no time: directions to the stage, queries, events and interruptions."""

from dataclasses import replace

from vrguide.bml.actions import Activate, Destroy, Emit, Halt, Interrupt, Locomotion, Query, StageAction
from vrguide.bml.casting import sets_the_stage
from vrguide.bml.feedback import Notice
from vrguide.bml.performers import Performers
from vrguide.bml.reports import impossible
from vrguide.bml.runs import Part, Run
from vrguide.bml.timeline import Timeline
from vrguide.bml.timing import Refusal
from vrguide.errors import suggest


def direct(part: Part, timeline: Timeline, performers: Performers) -> Refusal | None:
    """Does a stage action, before its start is reported."""
    run, action = part.run, part.timing.action
    if not isinstance(action, StageAction) or sets_the_stage(run.block, part.behaviour):
        return None
    outcome = performers.direct(run.actor, action)
    if isinstance(outcome, Refusal):
        return outcome
    if isinstance(action, Query) and outcome is not None:
        now, name = timeline.reports.now, part.behaviour.id
        timeline.reports.add(Notice(now, run.actor, run.block.id, name, action.subject, outcome))
    if isinstance(action, Destroy):
        _dismiss(action.name or run.actor, run, timeline)
    return None


def signal(part: Part, timeline: Timeline) -> None:
    """Gives a signal, after its start is reported: it may stop its own block."""
    run, action = part.run, part.timing.action
    if isinstance(action, Emit):
        now, name = timeline.reports.now, part.behaviour.id
        timeline.reports.add(Notice(now, run.actor, run.block.id, name, "event", {"message": action.message}))
    elif isinstance(action, Activate):
        timeline.activate(run, action.block)
    elif isinstance(action, Interrupt):
        _interrupt(part, action, timeline)
    elif isinstance(action, Halt):
        for other in timeline.playback.showing(run.actor):
            walks = isinstance(other.timing.action, Locomotion)
            meant = walks if action.handle is None else other.behaviour.handle == action.handle
            if meant and other.priority <= part.priority:
                timeline.playback.stop(other)


def _dismiss(actor: str, by: Run, timeline: Timeline) -> None:
    for subconscious in (False, True):
        timeline.clear((actor, subconscious), spared=by)
    for part in list(by.playing) if by.actor == actor else ():
        if part.bodily:
            timeline.playback.stop(part)
    timeline.playback.forget(actor)


def _interrupt(part: Part, action: Interrupt, timeline: Timeline) -> None:
    target = timeline.register.find(action.block)
    if target is None:
        refusal = timeline.no_such_block(action.block, part.run, "to interrupt")
        timeline.reports.warn(part.run, part.behaviour, refusal)
        return
    if not (action.include or action.exclude):
        timeline.cut(target)
    written = {behaviour.id for behaviour in target.block.behaviours}
    meant = (written & set(action.include) if action.include else written) - set(action.exclude)
    if target.start is None:
        kept = tuple(behaviour for behaviour in target.block.behaviours if behaviour.id not in meant)
        target.block = replace(target.block, behaviours=kept)
    for name, other in target.parts.items():
        if name in meant and other is not part:
            timeline.playback.stop(other)
    for name in sorted({*action.include, *action.exclude} - written):
        message = f'the block "{action.block}" has no behaviour "{name}". {suggest(name, sorted(written))}'
        timeline.reports.warn(part.run, part.behaviour, impossible(message))
