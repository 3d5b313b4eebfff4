"""The panel in a window's corner: which view this is, and what the keys or the gamepad do in it."""

from dataclasses import dataclass

from vrguide.desk import Viewpoint
from vrguide.frame import Panel
from vrguide.tablet.labels import Labels

# Each row is the labels `desk_NAME`, and `desk_key_NAME` or `desk_pad_NAME`.
_OWN_EYES = ("look", "walk", "hurry", "ask", "menu", "map", "repeat", "views", "freeze", "take_over")
_ROWS = {
    Viewpoint.FOLLOW: ("character", "take_over"),
    Viewpoint.OUT_OF_BODY: ("circle", "zoom", "character", "take_over"),
    Viewpoint.FLY: ("look", "fly", "rise", "hurry", "take_over"),
}
_STEERING = ("look", "walk", "hurry", "act")


@dataclass(frozen=True, slots=True)
class Outlook:
    view: Viewpoint
    subject: str
    frozen: bool
    steering: bool
    gamepad: bool
    locked: bool
    in_full: bool  # or only the way back


def help_panel(labels: Labels, outlook: Outlook) -> Panel | None:
    view, steering = outlook.view, outlook.steering and outlook.view is not Viewpoint.FLY
    if view is Viewpoint.OWN_EYES:
        if not outlook.in_full:
            return None
        rows = list(_OWN_EYES)
        if not outlook.gamepad:
            rows += ["help"] if outlook.locked else ["screen", "help"]
    else:
        way_back = "thaw" if outlook.frozen else "let_go" if steering else "back"
        rows = [*(_STEERING if steering else _ROWS[view]), "views"] if outlook.in_full else []
        rows.append(way_back)
    title = "frozen" if outlook.frozen else "steering" if steering else view.value
    device = "pad" if outlook.gamepad else "key"
    return Panel(
        labels(f"desk_title_{title}", person=labels.title(outlook.subject) if outlook.subject else ""),
        tuple((labels(f"desk_{device}_{row}"), labels(f"desk_{row}")) for row in rows),
    )
