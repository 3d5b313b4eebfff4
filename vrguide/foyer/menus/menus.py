"""The menus of one machine."""

from vrguide.foyer.choices import Begin
from vrguide.foyer.menus.situation import Phase, Reply, Situation
from vrguide.frame import Frame
from vrguide.site.site import Site
from vrguide.tablet.plan import Plan


class Menus:
    def __init__(self, site: Site, plan: Plan, *, flat: bool) -> None:
        self._site, self._plan, self._flat = site, plan, flat

    def reset(self) -> None:
        """For a new visitor."""

    def step(self, frame: Frame, situation: Situation) -> Reply:
        waits = situation.phase in (Phase.ATTRACT, Phase.WELCOME)
        pressed = any(hand.select > 0.5 for hand in frame.input.hands)
        return Reply((Begin(),) if waits and pressed else (), frame.input.hands)
