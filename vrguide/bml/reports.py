"""The feedback that the realizer has yet to hand over."""

from vrguide.bml.block import Behaviour, Constraint
from vrguide.bml.feedback import BlockProgress, Feedback, Forecast, Prediction, Warned
from vrguide.bml.runs import Run
from vrguide.bml.timing import Failure, Refusal

_WORTH_REPORTING = 0.5  # seconds by which a block's end must move for a new prediction


def impossible(message: str) -> Refusal:
    return Refusal(Failure.IMPOSSIBLE_TO_SCHEDULE, message)


class Reports:
    def __init__(self) -> None:
        self.now = 0.0
        self._feedback: list[Feedback] = []

    def take(self) -> list[Feedback]:
        taken, self._feedback = self._feedback, []
        return taken

    def add(self, feedback: Feedback) -> None:
        self._feedback.append(feedback)

    def progress(self, run: Run, point: str) -> None:
        self.add(BlockProgress(self.now, run.actor, run.block.id, point, point == "end" and run.interrupted))

    def warn(
        self, run: Run, item: Behaviour | Constraint | None, refusal: Refusal, *, refused: bool = False
    ) -> None:
        """With no `item`, of the block as a whole."""
        block = run.block
        message = f"{block.place(item.line if item else block.line)}: {refusal.message}"
        self.add(
            Warned(self.now, run.actor, block.id, item.id if item else "", refusal.type, message, refused)
        )

    def predict(self, run: Run) -> None:
        start, end = run.start, run.time_of("end")
        if start is None or end is None or abs(end - run.promised_end) < _WORTH_REPORTING:
            return
        run.promised_end = end
        forecasts = tuple(
            Forecast(
                name, part.behaviour.element, {point: time - start for point, time in part.times.items()}
            )
            for name, part in run.parts.items()
            if not part.lost
        )
        self.add(Prediction(self.now, run.actor, run.block.id, start, end, forecasts))
