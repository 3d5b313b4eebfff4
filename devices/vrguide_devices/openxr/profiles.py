"""Which control of which controller does what (OpenXR 1.1, 6.4). Runtimes map other models onto these."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from vrguide.settings import Side

BARE_HANDS = "ext/hand_interaction_ext"


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    inputs: Mapping[str, str]  # an action's controls on both hands, with spaces between them
    own_buttons: Mapping[Side, str] = field(default_factory=dict)  # for the menu, where the hands differ
    extension: str | None = None
    buzzes: bool = True

    @property
    def path(self) -> str:
        return f"/interaction_profiles/{self.name}"

    def bindings(self) -> Iterator[tuple[str, str]]:
        """Pairs of an action and a path."""
        for side in Side:
            inputs = {"aim": "aim/pose", "grip": "grip/pose", "menu": self.own_buttons.get(side, "")}
            for action, controls in (inputs | dict(self.inputs)).items():
                for control in controls.split():
                    yield action, f"{hand_path(side)}/input/{control}"
            if self.buzzes:
                yield "buzz", f"{hand_path(side)}/output/haptic"


def hand_path(side: Side) -> str:
    return "/user/hand/left" if side is Side.LEFT else "/user/hand/right"


# Every button under the thumb opens the menu, since a newcomer cannot be told which one to feel for.
_ANALOGUE = {"select": "trigger/value", "squeeze": "squeeze/value", "stick": "thumbstick"}
_WAND = {"select": "trigger/value", "squeeze": "squeeze/click", "menu": "menu/click"}
PROFILES = (
    Profile("khr/simple_controller", {"select": "select/click", "menu": "menu/click"}),
    Profile(
        "oculus/touch_controller",
        _ANALOGUE,
        {Side.LEFT: "menu/click x/click y/click", Side.RIGHT: "a/click b/click"},
    ),
    Profile("valve/index_controller", _ANALOGUE | {"menu": "a/click b/click"}),
    Profile("htc/vive_controller", _WAND | {"stick": "trackpad", "pad": "trackpad/click"}),
    Profile("microsoft/motion_controller", _WAND | {"stick": "thumbstick"}),
    Profile(
        BARE_HANDS,
        {"select": "aim_activate_ext/value", "squeeze": "grasp_ext/value"},
        extension="XR_EXT_hand_interaction",
        buzzes=False,
    ),
)
