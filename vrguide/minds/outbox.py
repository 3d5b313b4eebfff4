"""Writing BML blocks, and following their progress through feedback."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

from vrguide.bml.block import CORE, VGS
from vrguide.bml.feedback import BlockProgress, Feedback, SyncProgress, Warned
from vrguide.minds.mind import Convey, Decision, Prompt, TourEvent


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """`content` is XML. An attribute `vgs_x` is written `vgs:x`, and one that is None is left out."""
    written = "".join(
        f" {name.replace('_', ':')}={quoteattr(str(value))}"
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def is_own(block: str, actor: str) -> bool:
    """Whether an id is, or begins with, that of a block from the actor's outbox."""
    return block.startswith(f"{actor}.")


@dataclass(slots=True)
class Sent:
    """What is known of a block that was sent."""

    ended: bool = False
    cut: bool = False  # by a later block
    passed: list[str] = field(default_factory=list)  # behaviour:point
    warned: set[str] = field(default_factory=set)  # behaviours

    def has_ended(self) -> bool:
        return self.ended

    def reached(self, *points: str) -> bool:
        """Whether each has come, or never will."""
        return self.ended or all(p in self.passed or p.partition(":")[0] in self.warned for p in points)


class Outbox:
    def __init__(self, actor: str, priority: str | None = None, series: str = "") -> None:
        """A second outbox of one actor needs a `series`, which sets its ids apart."""
        self._actor, self._priority, self._series = actor, priority, series
        self.count = 0  # of the blocks that it has sent
        self._open: dict[str, Sent] = {}
        self._outgoing: list[Decision] = []

    def send(self, *behaviours: str, replace: bool = False) -> Sent:
        self.count += 1
        name, composition = f"{self._actor}.{self._series}{self.count}", "REPLACE" if replace else None
        header = {
            "xmlns": CORE,
            "xmlns_vgs": VGS,
            "id": name,
            "characterId": self._actor,
            "composition": composition,
            "vgs_priority": self._priority,
        }
        self._outgoing.append(element("bml", "".join(behaviours), **header))
        for earlier in self._open.values() if replace else ():
            earlier.cut = True
        self._open[name] = Sent()
        return self._open[name]

    def withdraw(self, sent: Sent) -> None:
        """Ends that block alone, if it still plays."""
        if not (sent.ended or sent.cut):
            sent.cut = True
            name = next(name for name, each in self._open.items() if each is sent)
            self.send(element("bmla:interrupt", id="stop", target=name))

    def announce(self, event: TourEvent | Prompt | Convey) -> None:
        self._outgoing.append(event)

    def read(self, feedback: Iterable[Feedback]) -> None:
        for report in feedback:
            if (sent := self._open.get(report.block)) is None:
                continue
            match report:
                case SyncProgress():
                    sent.passed.append(f"{report.behaviour}:{report.point}")
                case BlockProgress(point="end") | Warned(refused=True):
                    sent.ended = True
                    del self._open[report.block]
                case Warned():
                    sent.warned.add(report.part)

    def take(self) -> list[Decision]:
        taken, self._outgoing = self._outgoing, []
        return taken
