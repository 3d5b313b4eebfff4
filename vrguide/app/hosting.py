"""Puts the foyer together for a headset or a window, and keeps the devices in step with its visits."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from vrguide.app.control.rig import Control
from vrguide.app.counts import counting, counts_folder
from vrguide.app.loading import Premises, Programme
from vrguide.app.settling import give_back_memory
from vrguide.app.staff import StaffedRig
from vrguide.foyer.foyer import Foyer
from vrguide.foyer.kiosk import Kiosk, Offer
from vrguide.foyer.menus.menus import Menus
from vrguide.foyer.tally import Ending
from vrguide.frame import Rig
from vrguide.tablet.plan import Plan
from vrguide.visit.visit import Visit, Witness
from vrguide_devices.openxr.rig import HeadsetRig

if TYPE_CHECKING:
    from vrguide.render.renderer import Renderer


class House:
    """All that a visitor may choose between. It is slow to load, so do that before a window opens."""

    def __init__(self, programme: Programme, premises: Premises) -> None:
        site = programme.site
        self._programme, self._period = programme, programme.period or next(iter(site.periods), None)
        others = [name for name in site.periods if name != self._period and not programme.on_site]
        periods: dict[str | None, Premises] = {self._period: premises}
        periods |= {name: premises.in_period(site, name) for name in others}
        self._venues = {period: each.venue for period, each in periods.items()}
        self._models = {period: each.scenery for period, each in periods.items() if each.scenery}
        self._plan = Plan(site, premises.scenery)

    def open(
        self,
        display: Rig,
        renderer: "Renderer",
        witnesses: Sequence[Witness],
        control: Control | None,
        stack: ExitStack,
        *,
        unattended: bool,
        headset: bool = False,
    ) -> tuple[Foyer, Rig]:
        """Once only, since it lets the models go. `headset` is for a display that stands in for one."""
        programme, site = self._programme, self._programme.site
        headset = headset or isinstance(display, HeadsetRig)
        sceneries = {}
        for period in list(self._models):
            sceneries[period] = renderer.stock(self._models.pop(period), site.evidence.parts_in(period))
            renderer.let_go()  # at once, or all would be held at the peak
            give_back_memory()

        def on_visit(visit: Visit, period: str | None) -> None:
            if period in sceneries:
                renderer.show(sceneries[period])
            if control:
                control.move_to(visit)

        offer = Offer(self._venues, programme.language, programme.tour, self._period, unattended, headset)
        count = stack.enter_context(counting(counts_folder(site))) if unattended else None
        kiosk = Kiosk(offer, witnesses, on_visit, count)
        stack.callback(kiosk.close, Ending.CLOSED)
        foyer = Foyer(kiosk, Menus(site, self._plan, flat=not headset))
        return foyer, StaffedRig(display, foyer) if isinstance(display, HeadsetRig) else display
