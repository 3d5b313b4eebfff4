"""A small site with two languages, two periods and a script; and a kiosk in it, on a simulated clock."""

import json
import math
from collections import Counter
from dataclasses import replace

from tests.nav.yard import box, yard
from tests.site.samples import yard_site
from tests.support.pointing import EYES, WRIST
from vrguide.assets.gltf_writer import write_glb
from vrguide.foyer.foyer import Foyer
from vrguide.foyer.kiosk import Kiosk, Offer
from vrguide.foyer.menus.pointing import DWELL
from vrguide.frame import Frame, FrameInput, Hand
from vrguide.settings import Side
from vrguide.space import Pose, look_at
from vrguide.speech.takes import unvoiced
from vrguide.visit.trace import Trace

SITE = """\
format = 1
name = "The Yard"
languages = ["en", "nb"]
model = "yard.glb"
period = "old"
periods.new = { model = "new.glb" }
visitor = { position = [-8, 0, 8], facing = [1, 0, 0] }
characters.guide = { model = "mannequin.glb", position = [-5.5, 0, 8.5], facing = [-1, 0, 0] }
tours.full = { features = ["pump", "gate"], ordered = true }
tours.short = { features = ["bench"] }

[[features]]
id = "pump"
activation = [{ position = [-4, 0, 7], inner = 2.0, outer = 3.0 }]
guide = [[-3, 0, 8.5]]
location = [[-4, 1, 11]]

[[features]]
id = "gate"
activation = [{ position = [0.5, 0, 5], inner = 2.0, outer = 3.0 }]
guide = [[1.5, 0, 6.5]]
location = [[0, 1, 0]]
script = "gate.xml"

[[features]]
id = "bench"
activation = [{ position = [-9, 0, 4], inner = 1.0, outer = 3.0 }]
guide = [[-7.5, 0, 3]]
location = [[-11, 1, 3]]
script = "bench.xml"

[kiosk]
"""
TEXTS = """\
id,title_en,text_en,title_nb,text_nb
pump,The pump,All the water came from [that pump](pump).,Pumpa,Alt vannet kom fra [den pumpa](pump).
gate,The gate,It was shut.,Porten,Den var stengt.
bench,The bench,Sit.,Benken,Sitt.
guide.welcome,,Hello.,,Hei.
guide.goodbye,,Goodbye.,,Ha det.
"""
SCRIPT = """\
<bml id="knock" characterId="guide" xmlns="http://www.bml-initiative.org/bml/bml-1.0">
  <faceShift id="f"><lexeme lexeme="SMILE"/></faceShift>
  <head id="h" lexeme="NOD" start="0" end="2"/>
</bml>
"""
LONG_SCRIPT = SCRIPT.replace("knock", "rest").replace("</bml>", '<wait id="w" duration="200"/></bml>')
FRAME = 1 / 16  # exact in binary, so that every visit's frames fall at the same times
FEELINGS = ("mood:", "bearing:")


def station_site(parent, rules=""):
    folder = yard_site(parent)
    files = {"site.toml": SITE + rules, "texts.csv": TEXTS, "gate.xml": SCRIPT, "bench.xml": LONG_SCRIPT}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "new.glb").write_bytes(write_glb(yard(box((-11, 0, 3), (-10, 1, 4)))))
    return folder


class _Events(Trace):
    """A trace whose frames hold only their time."""

    def tick(self, visit):
        self._write({"t": round(visit.time, 6)})


class Station:
    """Its visitor breathes, unless `head` is None or she is `still`."""

    def __init__(self, venues, menus, *, unattended=True):
        self.rows, self.counts, self.periods = [], Counter(), []
        trace = _Events(lambda line: self.rows.append(json.loads(line)))
        offer = Offer(venues, "en", "full", "old", unattended, headset=True)
        self.kiosk = Kiosk(offer, [trace], lambda _, period: self.periods.append(period), self.counts.update)
        menus.reset()
        self.foyer = Foyer(self.kiosk, menus)
        self.input, self.still = FrameInput(0.0, Pose(EYES)), False
        self.step()

    @property
    def phase(self):
        return self.kiosk.stay.phase

    def step(self):
        given = self.input
        if given.stage_from_head and not self.still:
            sway = Pose((0.0, 0.0, 0.004 * math.sin(self.kiosk.stay.in_phase * 2)))
            given = replace(given, stage_from_head=sway @ given.stage_from_head)
        self.snapshot, self.frame = self.foyer.step(Frame(given, ()))
        utterances = tuple(map(unvoiced, self.snapshot.wanted))
        self.input = replace(self.input, time=given.time + FRAME, utterances=utterances)

    def set(self, **given):
        self.input = replace(self.input, **given)

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self.step()

    def until(self, condition, seconds=90):
        """Gives the seconds that it took."""
        began = self.input.time
        while not condition():
            assert self.input.time < began + seconds, f"in {self.phase}, after {self.news()}"
            self.step()
        return self.input.time - began

    def until_event(self, name):
        before = len(self.rows)
        self.until(lambda: any(name == f"{row.get('event')} {row.get('id')}" for row in self.rows[before:]))

    def click(self, *names):
        for name in names:
            aim = look_at(WRIST, self.foyer.menus.buttons()[name])
            for select in (0.0, 1.0, 0.0, 0.0):
                self.set(hands=(Hand(Side.RIGHT, stage_from_aim=aim, select=select),))
                self.step()
        self.set(hands=())

    def stare(self, name):
        self.set(stage_from_head=look_at(EYES, (0.0, 2.4, -1.6)))
        self.wait(2 * FRAME)
        self.set(stage_from_head=look_at(EYES, self.foyer.menus.buttons()[name]))
        self.wait(DWELL + 4 * FRAME)
        self.set(stage_from_head=Pose(EYES))

    def arrive(self):
        self.still = False
        self.set(stage_from_head=Pose(EYES), worn=None)
        self.until(lambda: self.foyer.menus.page == "welcome")

    def news(self):
        return news(self.rows)


def news(rows):
    kinds = ("phase", "featureStart", "featureEnd", "featureAbort", "tourEnd")
    return [f"{row['event']} {row['id']}" for row in rows if row.get("event") in kinds]


def last_tour(rows):
    """The events since the latest tour began, with their times from then."""
    start = max(n for n, row in enumerate(rows) if (row.get("event"), row.get("id")) == ("phase", "tour"))
    return [row | {"t": round(row["t"] - rows[start]["t"], 4)} for row in rows[start:] if "event" in row]


def deeds(rows):
    """Each block's points in order, block by block as they began, among the news and the warnings.

    It leaves out what a slower frame or voice would change: how blocks interleave, and when a mood fades.
    """
    blocks = {}
    for row in rows:
        if row["event"].endswith("Progress"):
            block, _, point = row["id"].partition(":")
            blocks.setdefault(block, []).append(point)
        elif row["event"] != "predictionFeedback":
            blocks[len(blocks)] = [row["event"], row["id"]]
    return [points for points in blocks.values() if not any(p.startswith(FEELINGS) for p in points)]
