"""A flat stage for stories."""

from dataclasses import replace
from pathlib import Path

from tests.bml.stage import Log, skeletons
from vrguide.app.props import load_props
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput
from vrguide.minds.stories.script import stage_story
from vrguide.minds.stories.vocabulary import read_vocabulary
from vrguide.nav.ground import FlatGround
from vrguide.site.stage import stage_from
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit

SITE = stage_from(
    {
        "characters": {
            "guide": {"position": [-3, 0, 4]},
            "guard": {"position": [0, 0, 0]},
            "smith": {"position": [3, 0, 0]},
            "nancy": {"position": [-2, 0, -2]},
        },
        "targets": {
            "gate": [0, 1, -6],
            "anvil": [3, 0.85, 0.8],
            "field": [-6, 0, -2],
            "street": [-14, 0, -2],
        },
        "props": {
            "hammer": {"model": "builtin:hammer", "holder": "smith"},
            "cup": {"model": "builtin:cup", "position": [0.8, 0, 0.8]},
        },
    },
    Path("stage"),
    "mannequin",
)
WORDS = read_vocabulary(SITE)
WORDS.pronouns |= {"guide": "he", "guard": "he", "smith": "he", "nancy": "she"}
SHAPES = load_props(SITE)[0]


def staged(text, words=WORDS):
    return stage_story(text, "tale.txt", SITE, words)


def meanings(text):
    script = staged(text)
    assert script.problems == ()
    return [str(block.event) for passage in script.passages for block in passage.blocks if block.event]


def play(espeak, text, words=WORDS):
    """Gives the visit once it is over, and the time of every sync point."""
    script, log = staged(text, words), Log()
    assert script.problems == ()
    cast = {name: one for name, one in SITE.characters.items() if f'"{name}"' in script.for_playing()}
    visit = Visit(
        Venue(replace(SITE, characters=cast), FlatGround(), skeletons(), shapes=SHAPES), "en", None, 0, [log]
    )
    visit.send(read_bml(script.for_reading()))
    run(espeak, visit)
    assert log.warnings == [], [event.message for event in log.events if hasattr(event, "message")]
    return visit, log.times


def run(espeak, visit):
    while not visit.idle:
        assert visit.time < 600
        frame = FrameInput(visit.time + 0.1, None, utterances=espeak.collect(wait=True))
        espeak.request(visit.advance(frame, posed=False).wanted)
