"""The panel in a window's corner: which view this is, and what the keys or the gamepad do in it."""

from dataclasses import dataclass
from enum import Enum, auto

from vrguide.desk import Viewpoint
from vrguide.frame import Panel
from vrguide.tablet.labels import Labels

# Each row is the labels `desk_NAME`, and `desk_key_NAME` or `desk_pad_NAME`.
_OWN_EYES = (
    *("look", "walk", "hurry", "ask", "question", "talk"),
    *("menu", "map", "repeat", "evidence", "views", "freeze", "take_over"),
)
_FIRST_STEPS = ("look", "walk", "ask", "question", "talk", "menu", "more")
_ROWS = {
    Viewpoint.FOLLOW: ("character", "take_over"),
    Viewpoint.OUT_OF_BODY: ("circle", "zoom", "character", "take_over"),
    Viewpoint.FLY: ("look", "fly", "rise", "hurry", "take_over"),
}
_KEYS_ONLY = ("map", "screen", "question", "evidence")
_STEERING = ("look", "walk", "hurry", "act")


class Length(Enum):
    WAY_BACK = auto()  # which in her own eyes is nothing
    BRIEF = auto()  # unasked, so it must not hide the site
    FULL = auto()


@dataclass(frozen=True, slots=True)
class Outlook:
    view: Viewpoint
    subject: str
    frozen: bool
    steering: bool
    gamepad: bool
    locked: bool
    length: Length
    can_hear: bool = False
    has_evidence: bool = False


def help_panel(labels: Labels, outlook: Outlook) -> Panel | None:
    view, steering = outlook.view, outlook.steering and outlook.view is not Viewpoint.FLY
    if view is Viewpoint.OWN_EYES:
        if outlook.length is Length.WAY_BACK:
            return None
        rows = list(_OWN_EYES if outlook.length is Length.FULL else _FIRST_STEPS)
        if outlook.length is Length.FULL:
            rows += ["help"] if outlook.locked else ["screen", "help"]
        rows = [row for row in rows if not (outlook.gamepad and row in _KEYS_ONLY)]
        rows = [row for row in rows if outlook.can_hear or row != "talk"]
        rows = [row for row in rows if outlook.has_evidence or row != "evidence"]
    else:
        way_back = "thaw" if outlook.frozen else "let_go" if steering else "back"
        rows = (
            [*(_STEERING if steering else _ROWS[view]), "views"]
            if outlook.length is not Length.WAY_BACK
            else []
        )
        rows.append(way_back)
    title = "frozen" if outlook.frozen else "steering" if steering else view.value
    device = "pad" if outlook.gamepad else "key"
    return Panel(
        labels(f"desk_title_{title}", person=labels.title(outlook.subject) if outlook.subject else ""),
        tuple((labels(f"desk_{device}_{row}"), labels(f"desk_{row}")) for row in rows),
    )
