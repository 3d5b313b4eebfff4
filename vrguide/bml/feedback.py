"""What the realizer reports, as objects, as BML 1.0 feedback and as rows of a trace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from lxml import etree

from vrguide.bml.block import CORE, VGS
from vrguide.bml.timing import Failure


@dataclass(frozen=True, slots=True)
class BlockProgress:
    time: float
    actor: str
    block: str
    point: str  # start or end
    interrupted: bool = False  # at its end: it was cut short

    @property
    def id(self) -> str:
        return f"{self.block}:{self.point}"


@dataclass(frozen=True, slots=True)
class SyncProgress:
    time: float
    actor: str
    block: str
    behaviour: str
    point: str
    block_start: float

    @property
    def id(self) -> str:
        return f"{self.block}:{self.behaviour}:{self.point}"


@dataclass(frozen=True, slots=True)
class Forecast:
    behaviour: str
    element: str
    times: Mapping[str, float]  # from the start of the block


@dataclass(frozen=True, slots=True)
class Prediction:
    time: float
    actor: str
    block: str
    start: float
    end: float
    behaviours: tuple[Forecast, ...]

    @property
    def id(self) -> str:
        return self.block


@dataclass(frozen=True, slots=True)
class Warned:
    time: float
    actor: str
    block: str
    part: str  # a behaviour or a constraint; empty for the block as a whole
    type: Failure
    message: str
    refused: bool = False  # the whole block is lost, and reports nothing more

    @property
    def id(self) -> str:
        return f"{self.block}:{self.part}" if self.part else self.block


@dataclass(frozen=True, slots=True)
class Notice:
    """The answer to a query, or an event's message."""

    time: float
    actor: str
    block: str
    behaviour: str
    subject: str  # position, walking or event
    values: Mapping[str, float | str]  # x, y and z; nothing; or the message

    @property
    def id(self) -> str:
        return f"{self.block}:{self.behaviour}"


Feedback: TypeAlias = BlockProgress | SyncProgress | Prediction | Warned | Notice

_ELEMENTS = {
    BlockProgress: "blockProgress",
    SyncProgress: "syncPointProgress",
    Prediction: "predictionFeedback",
    Warned: "warningFeedback",
}


def as_row(feedback: Feedback) -> dict[str, Any]:
    event = f"vgs:{feedback.subject}" if isinstance(feedback, Notice) else _ELEMENTS[type(feedback)]
    row: dict[str, Any] = {"event": event, "id": feedback.id, "actor": feedback.actor}
    if isinstance(feedback, BlockProgress) and feedback.interrupted:
        row["interrupted"] = True
    elif isinstance(feedback, Notice):
        row |= {
            key: value if isinstance(value, str) else round(value, 3)
            for key, value in feedback.values.items()
        }
    elif isinstance(feedback, Warned):
        row |= {"type": feedback.type.value, "message": feedback.message}
    elif isinstance(feedback, Prediction):
        points = {
            f"{feedback.block}:{forecast.behaviour}:{point}": round(feedback.start + time, 4)
            for forecast in feedback.behaviours
            for point, time in forecast.times.items()
        }
        row |= {"start": round(feedback.start, 4), "end": round(feedback.end, 4), "points": points}
    return row


def as_xml(feedback: Feedback) -> str:
    """One line."""
    root = _root(feedback)
    if isinstance(feedback, Warned) and feedback.refused:
        root.set(f"{{{VGS}}}refused", "true")
    if not isinstance(feedback, Prediction):
        root.set("id", _printable(feedback.id))
    if feedback.actor:
        root.set("characterId", _printable(feedback.actor))
    match feedback:
        case BlockProgress():
            root.set("globalTime", _seconds(feedback.time))
            if feedback.interrupted:
                root.set(f"{{{VGS}}}interrupted", "true")
        case Notice():
            root.set("globalTime", _seconds(feedback.time))
            for key, value in feedback.values.items():
                root.set(key, _printable(value) if isinstance(value, str) else _seconds(value))
        case SyncProgress():
            root.set("time", _seconds(feedback.time - feedback.block_start))
            root.set("globalTime", _seconds(feedback.time))
        case Warned():
            root.set("type", feedback.type.value)
            root.text = _printable(feedback.message)
        case Prediction():
            _predict(root, feedback)
    return etree.tostring(root, encoding="unicode")


def _root(feedback: Feedback) -> etree._Element:
    if isinstance(feedback, Notice):
        return etree.Element(f"{{{VGS}}}{feedback.subject}", nsmap={"vgs": VGS})
    spaces: dict[Any, str] = {None: CORE}
    if getattr(feedback, "interrupted", False) or getattr(feedback, "refused", False):
        spaces["vgs"] = VGS
    return etree.Element(f"{{{CORE}}}{_ELEMENTS[type(feedback)]}", nsmap=spaces)


def _predict(root: etree._Element, prediction: Prediction) -> None:
    span = {"globalStart": _seconds(prediction.start), "globalEnd": _seconds(prediction.end)}
    etree.SubElement(root, f"{{{CORE}}}bml", {"id": _printable(prediction.block), **span})
    for forecast in prediction.behaviours:
        name = _printable(f"{prediction.block}:{forecast.behaviour}")
        copy = etree.SubElement(root, f"{{{CORE}}}{forecast.element.rpartition(':')[2]}", id=name)
        text = etree.SubElement(copy, f"{{{CORE}}}text") if forecast.element == "speech" else None
        for point, time in forecast.times.items():
            if text is None or point in ("start", "end"):
                copy.set(point, _seconds(time))
            else:
                etree.SubElement(text, f"{{{CORE}}}sync", id=_printable(point), ref=_seconds(time))


def _seconds(time: float) -> str:
    return f"{round(time, 3) + 0.0:.3f}".rstrip("0").rstrip(".")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
