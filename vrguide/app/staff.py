"""The staff window's place in the frame."""

from vrguide.foyer.foyer import Foyer
from vrguide.foyer.staff import KEYS, StaffStrip
from vrguide.frame import Frame
from vrguide_devices.openxr.rig import HeadsetRig


class StaffedRig:
    """A headset whose mirror shows how the visit stands, and takes the staff's orders."""

    def __init__(self, headset: HeadsetRig, foyer: Foyer) -> None:
        self._headset, self._strip = headset, StaffStrip(foyer)
        if foyer.kiosk.offer.unattended:  # no slip of a finger may close it for the day
            headset.mirror.closing_keys = {"ctrl+q"}

    def begin_frame(self) -> Frame | None:
        frame, mirror = self._headset.begin_frame(), self._headset.mirror
        if frame is None:
            return None
        orders = {KEYS.get(key) for key in mirror.controls.pressed}
        if mirror.controls.pointer.pressed:
            orders.add(self._strip.order_at(mirror.controls.pointer.position, mirror.window.size))
        for order in sorted(filter(None, orders)):
            self._strip.obey(order)
        return frame

    def end_frame(self, frame: Frame) -> None:
        mirror = self._headset.mirror
        if width := mirror.window.size[0]:
            mirror.strip = self._strip.pixels(width, frame.input if self._headset.connected else None)
        self._headset.end_frame(frame)
