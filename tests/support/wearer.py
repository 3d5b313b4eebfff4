"""A visitor in Monado's headset, before a real `vrguide run` that writes a trace and listens on a port."""

import math
import re
import threading
import time
from contextlib import contextmanager

import numpy as np

from tests.foyer.station import news
from tests.support.pointing import EYES, WRIST, Chooser
from tests.support.remote import Caller
from tests.support.visits import BUILDING, RUN, LiveVisit
from tests.support.waiting import wait_until
from vrguide.foyer.menus.situation import Phase
from vrguide.space import Pose, look_at, yaw_pitch_rotation

THROW, GRAVITY = 9.0, 9.8  # of a teleport's arc


@contextmanager
def wearing(monado, site, folder, *options):
    monado.move_head(Pose(EYES))
    command = monado.client(*RUN, site.file.parent, "--mode", "vr", "--listen", "0", *options)
    with LiveVisit(command, monado.env | {"VRGUIDE_CONFIG": str(folder)}, folder) as program:
        program.until(lambda row: "t" in row, "the first frame", BUILDING)
        port = wait_until(lambda: re.search(r"listening on 127\.0\.0\.1:(\d+)", program.stdout), "its port")
        with Caller(int(port[1])) as caller:
            yield Wearer(monado, program, caller, site)


class Wearer:
    """She knows where the buttons are from menus of her own, which she works in step with the real ones."""

    def __init__(self, monado, program, caller, site):
        self.monado, self.program, self.caller, self.site = monado, program, caller, site
        self.head = Pose(EYES)
        self.shadow = Chooser(site, Phase.TOUR, pointed_at=lambda *_: None)

    def frames(self, count=2):
        """Lets them pass, even in a pause: the port is served once in each."""
        for _ in range(count + 1):
            time.sleep(0.01)
            self.caller.ask("characters")

    def move_head(self, pose):
        self.head = pose
        self.monado.move_head(pose)

    @contextmanager
    def breathing(self):
        """Her head sways by 4 mm, as a quiet listener's does."""
        done = threading.Event()

        def sway():
            while not done.wait(0.05):
                self.monado.move_head(Pose((0.0, 0.0, 0.004 * math.sin(2 * time.monotonic()))) @ self.head)

        lungs = threading.Thread(target=sway)
        lungs.start()
        try:
            yield
        finally:
            done.set()
            lungs.join()

    def staff(self, key):
        self.monado.screen.xdotool("windowfocus", self.monado.screen.window("vrguide"), "key", key)

    def until(self, name):
        """The next such event, written as "kind id"."""
        return self.program.until(lambda row: f"{row.get('event')} {row.get('id')}" == name, name)

    def tick(self):
        """The latest."""
        return next(row for row in reversed(self.program.catch_up()) if "ego" in row)

    def news(self):
        """Since the latest tour began."""
        told = news(self.program.catch_up())
        return told[len(told) - told[::-1].index("phase tour") :]

    def arrive(self):
        """Puts the headset on, and fidgets until she is welcomed."""
        self.put_down_controllers()

        def welcomed():
            self.move_head(Pose((0.0, EYES[1] + (0.01 if self.head.position == EYES else 0.0), 0.0)))
            self.frames()
            return "phase welcome" in news(self.program.catch_up())[-1:]

        wait_until(welcomed, "the welcome")
        self.until("phase welcome")
        self.move_head(Pose(EYES))
        self.shadow = Chooser(self.site, Phase.WELCOME, menus=self.shadow.menus, pointed_at=lambda *_: None)

    def pull(self, aim):
        for trigger in (0.0, 1.0, 0.0):
            self.monado.use_hand("right", pose=aim, trigger=trigger)
            self.frames()

    def click(self, *names):
        for name in names:
            self.pull(look_at(WRIST, self.shadow.menus.buttons()[name]))
            self.shadow.click(name)

    def put_down_controllers(self):
        for side in ("left", "right"):
            self.monado.use_hand(side, active=False)

    def stare(self, name, event):
        """Looks at a button until the event comes."""
        self.move_head(look_at(EYES, (0.0, 2.4, -1.6)))
        self.frames()
        self.move_head(look_at(EYES, self.shadow.menus.buttons()[name]))
        self.until(event)
        self.move_head(Pose(EYES))

    def site_from_head(self):
        self.frames()
        ego = self.tick()["ego"]
        return Pose(tuple(ego["position"]), tuple(ego["orientation"]))

    def teleport(self, place):
        """Throws the arc at a place in the site, and gives where her head then is."""
        stage_from_site = self.head @ self.site_from_head().inverse()
        east, up, south = np.subtract(stage_from_site.apply(place), WRIST)
        away, lift = math.hypot(east, south), THROW**2
        rise = lift - math.sqrt(lift**2 - GRAVITY * (GRAVITY * away**2 + 2 * up * lift))
        self.pull(
            Pose(WRIST, yaw_pitch_rotation(math.atan2(-east, -south), math.atan2(rise, GRAVITY * away)))
        )
        return self.site_from_head().position
