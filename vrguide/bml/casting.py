"""From a block's behaviours to parts that its character can perform."""

from typing import NamedTuple

from vrguide.bml.actions import BodyAction, Create, Place, Pointing, Speech, Wait
from vrguide.bml.block import Behaviour, Block, Constraint, own_points
from vrguide.bml.natures import timing_of
from vrguide.bml.performers import Performers
from vrguide.bml.runs import Part, Run
from vrguide.bml.timing import Failure, Refusal, Timing
from vrguide.errors import suggest


class Mishap(NamedTuple):
    item: Behaviour | Constraint | None  # None: the whole block
    refusal: Refusal
    costly: bool = True  # the item is lost

    @property
    def fatal(self) -> bool:
        return self.costly and (self.item is None or self.item.required)


def sets_the_stage(block: Block, behaviour: Behaviour) -> bool:
    """Such a behaviour is done before its block is planned, so that the others can name what it makes."""
    if not isinstance(behaviour.action, Create | Place):
        return False
    return all(name != behaviour.id for name, _ in own_points(block.relations()))


def cast(run: Run, performers: Performers) -> list[Mishap]:
    """Gives the run its parts."""
    block, timings = run.block, dict[str, Timing | Refusal]()
    for behaviour in block.behaviours:
        if isinstance(behaviour.action, Create | Place) and sets_the_stage(block, behaviour):
            outcome = performers.direct(run.actor, behaviour.action)
            if isinstance(outcome, Refusal):
                timings[behaviour.id] = outcome
    if _needs_a_body(block) and run.actor not in (actors := performers.actors()):
        message = f'there is no character "{run.actor}". {suggest(run.actor, actors)}'
        return [Mishap(None, Refusal(Failure.NO_SUCH_TARGET, message))]
    # Pointing chooses its hand first, so that a gesture that names none can take the other.
    for behaviour in sorted(
        block.behaviours, key=lambda behaviour: not isinstance(behaviour.action, Pointing)
    ):
        if behaviour.id not in timings:
            timings[behaviour.id] = timing_of(behaviour.action, run.actor, performers)
    mishaps = []
    for order, behaviour in enumerate(block.behaviours):
        timing = timings[behaviour.id]
        if isinstance(timing, Refusal):
            mishaps.append(Mishap(behaviour, timing))
            continue
        run.parts[behaviour.id] = Part(run, order, behaviour, timing)
        if timing.utterance and timing.utterance.problem:
            problem = Refusal(Failure.CANNOT_CREATE_BEHAVIOR, timing.utterance.problem)
            mishaps.append(Mishap(behaviour, problem, costly=False))
    return mishaps


def _needs_a_body(block: Block) -> bool:
    """A block for the system holds directions, and nothing for a body to do."""
    actions = [behaviour.action for behaviour in block.behaviours if not isinstance(behaviour.action, Wait)]
    if not actions:
        return block.actor is not None
    return any(isinstance(action, BodyAction | Speech) for action in actions)
