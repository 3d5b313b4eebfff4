"""The real realizer, bodies and speech on a flat stage, driven tick by tick."""

from functools import cache
from pathlib import Path

from tests.body.mannequin import mannequin
from vrguide.bml.block import CORE, VGS
from vrguide.bml.feedback import BlockProgress, SyncProgress, Warned
from vrguide.bml.readers.text import read_bml
from vrguide.body.skeleton import Skeleton
from vrguide.frame import FrameInput, Intents
from vrguide.nav.ground import FlatGround
from vrguide.site.site import Character, Placement, Site
from vrguide.visit.venue import Venue
from vrguide.visit.visit import TICKS_PER_SECOND, Visit

NAMESPACES = f'xmlns="{CORE}" xmlns:vgs="{VGS}" xmlns:bmla="http://www.asap-project.org/bmla"'
PLACES = {"vase": (-1.0, 1.2, 2.0), "door": (1.0, 1.0, 6.0), "far": (-9.0, 0.0, 0.0)}


@cache
def skeletons():
    return {"mannequin": Skeleton.from_model(mannequin(), "mannequin")}


def block(content, name="b", **attributes):
    """An attribute `vgs_x` is written `vgs:x`."""
    written = "".join(f' {key.replace("_", ":")}="{value}"' for key, value in attributes.items())
    return f'<bml {NAMESPACES} id="{name}"{written}>{content}</bml>'


def script(content):
    return f"<vgs:script {NAMESPACES}>{content}</vgs:script>"


class Log:
    def __init__(self):
        self.events = []

    def event(self, event):
        self.events.append(event)

    def tick(self, visit):
        pass

    @property
    def progress(self):
        return [event for event in self.events if isinstance(event, BlockProgress | SyncProgress)]

    @property
    def times(self):
        return {event.id: event.time for event in self.progress}

    @property
    def warnings(self):
        return [(event.id, event.type) for event in self.events if isinstance(event, Warned)]


def open_stage(log):
    cast = {
        "guide": Character("mannequin", Placement((0.0, 0.0, 0.0), 0.0)),
        "smith": Character("mannequin", Placement((3.0, 0.0, 1.0), -1.5)),
    }
    site = Site(Path("stage"), "Stage", Placement((0.0, 0.0, 4.0), 3.14), cast, places=PLACES)
    return Visit(Venue(site, FlatGround(), skeletons()), "en", None, 0, [log])


def rush(speech, *blocks):
    """Each block is a time and XML. No body moves, so nobody can walk."""
    log = Log()
    troupe = open_stage(log).troupe
    readings = [(time, read_bml(text)) for time, text in blocks]
    for _, reading in readings:
        troupe.realizer.prepare(reading)
    speech.request(troupe.repertoire.take_wanted())
    troupe.repertoire.learn(speech.collect(wait=True))
    for now in sorted({time for time, _ in readings}):
        troupe.realizer.advance(now)
        troupe.realizer.send(*(reading for time, reading in readings if time == now))
    troupe.realizer.advance(1e6)
    log.events = troupe.realizer.take_feedback()
    return log


def play(speech, *blocks, ego_walks=(0.0, 0.0), walks_for=0.0):
    """Each block is XML, or a time and XML. Gives the log once all have ended."""
    log = Log()
    visit = open_stage(log)
    for entry in blocks:
        time, text = entry if isinstance(entry, tuple) else (0.0, entry)
        visit.schedule(time, read_bml(text))
    for tick in range(120 * TICKS_PER_SECOND):
        time = tick / TICKS_PER_SECOND
        intents = Intents(ego_walks if time < walks_for else (0.0, 0.0))
        frame = FrameInput(time, None, intents, utterances=speech.collect(wait=True))
        speech.request(visit.advance(frame, posed=False).wanted)
        if visit.idle:
            speech.collect(wait=True)
            return log
    raise AssertionError("the blocks did not end")
