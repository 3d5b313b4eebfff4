"""A window's ways of seeing a visit."""

from vrguide.frame import Frame, Snapshot
from vrguide.visit.visit import Visit


class Viewpoints:
    def advance(self, visit: Visit, frame: Frame) -> tuple[Snapshot, Frame]:
        """Stands in for `visit.advance`. Gives what is to be heard and drawn."""
        return visit.advance(frame.input, posed=bool(frame.views)), frame
