"""Where he looks when no gaze plays: what the shifts so far have left, joint by joint."""

from vrguide.bml.actions import GazeJoint
from vrguide.body.focus import Focus
from vrguide.body.gaze_joints import Rule

MOST_SHIFTS = 8  # that are kept, when each leaves something to the one before


class RestingGaze:
    def __init__(self) -> None:
        self.foci: list[Focus] = []  # the later has the last word on its joints
        self._history: list[tuple[Focus, dict[GazeJoint, Rule]]] = []  # with the joints that each began with

    def shift(self, focus: Focus, *, settled: bool) -> None:
        """`settled` says that no earlier shift can still be undone."""
        if settled or len(self._history) > 2 * MOST_SHIFTS:
            self._history = [(earlier, dict(earlier.rules)) for earlier in self.foci]
        self._history.append((focus, dict(focus.rules)))
        self._take_over(focus)

    def undo(self, focus: Focus) -> None:
        """As if that shift had never begun."""
        self.foci, self._history = [], [entry for entry in self._history if entry[0] is not focus]
        for each, rules in self._history:
            each.rules = dict(rules)
            self._take_over(each)

    def remembers(self, focus: Focus) -> bool:
        return any(each is focus for each, _ in self._history)

    def _take_over(self, focus: Focus) -> None:
        for earlier in self.foci:
            earlier.yield_to(focus)
        kept = [earlier for earlier in self.foci[-MOST_SHIFTS:] if earlier.rules]
        if focus.gaze.influence in ("HEAD", "SHOULDER"):  # the trunk does not stay twisted to an old target
            kept = []
        self.foci = [*kept, focus]
