"""Stories as the realizer plays them."""

import re
from dataclasses import replace

import pytest
from typer import Exit

from tests.bml.stage import Log, skeletons
from tests.minds.stories.playhouse import SITE, WORDS, play, run
from tests.support.manual import ROOT, examples
from vrguide.app.loading import find_site
from vrguide.app.props import load_props
from vrguide.app.scripts import read_scripts, spoken_rows
from vrguide.app.stories import is_story, staged
from vrguide.cli.story import story
from vrguide.minds.stories.vocabulary import read_vocabulary
from vrguide.nav.ground import FlatGround
from vrguide.site.problems import SiteError
from vrguide.site.site import Placement
from vrguide.space import flat_distance
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit

CASTLE = find_site("sverresborg")[0]


def test_the_guard_is_called_at_the_gate_and_runs_back(espeak):
    visit, times = play(espeak, "The guard walked to the gate. The smith called him. He turned and ran back.")
    assert 3 < times["walk1:act:end"] <= times["call2:say:start"] < times["call2:say:end"]
    assert times["call2:say:end"] <= times["turn3:act:start"] < times["run4:act:start"]
    assert times["run4:act:end"] - times["run4:act:start"] < times["walk1:act:end"]
    assert flat_distance(visit.troupe.bodies["guard"].position, (0, 0, 0)) < 0.3


def test_the_end_of_the_call_sets_off_the_papers_three_events(espeak):
    visit, times = play(
        espeak,
        "Nancy was walking along the street. The guard called her. Nancy stopped and saw the guard. "
        "The guard walked towards her. They exchanged greetings.",
    )
    assert times["walk1:start"] < times["call2:say:start"]
    for event in ("stop3:act", "see4:look", "walk5:act"):
        assert times[f"{event}:start"] == pytest.approx(times["call2:end"], abs=0.05)
    nancy, guard = (visit.troupe.bodies[name].position for name in ("nancy", "guard"))
    assert -10 < nancy[0] < -4
    assert flat_distance(nancy, guard) < 2.6
    assert abs(times["greet6:start"] - times["greet7:start"]) < 0.5


@pytest.mark.parametrize(
    "text",
    [
        "While the guard walked to the gate, the smith nodded. Then Nancy bowed.",
        "The smith nodded while the guard walked to the gate. Nancy bowed.",
        "The smith nodded. Meanwhile the guard walked to the gate. Nancy bowed.",
    ],
)
def test_what_follows_a_while_waits_for_the_longer_of_the_two(espeak, text):
    _, times = play(espeak, text)
    starts = {point.partition(":")[0][:-1]: time for point, time in times.items() if ":act:start" in point}
    assert starts["walk"] == starts["nod"] == 0
    assert starts["bow"] == pytest.approx(max(t for p, t in times.items() if "walk" in p), abs=0.05)


def test_a_prop_goes_from_hand_to_hand(espeak):
    visit, _ = play(espeak, "The guard gave the cup to Nancy. She carried it to the field.")
    assert visit.troupe.company.props.all["cup"].holder.name == "nancy"


def test_every_verb_plays_without_a_warning(espeak):
    slots = {
        "PERSON": "the smith",
        "PROP": "the cup",
        "THING": "the anvil",
        "PATH": "to the anvil",
        "WORDS": '"Ho!"',
    }
    special = {
        "return": "The guard walked to the anvil and returned.",
        "appear": "The guard vanished. He appeared at the gate.",
        "receive": "The guard received the hammer from the smith.",
        "exchange_greetings": "The guard and Nancy exchanged greetings.",
    }
    sounds = set()
    for name, verb in WORDS.verbs.items():
        word = name if name in verb.forms else min(verb.forms, key=lambda form: (len(form), form))
        rest = " ".join(slots.get(slot, slot.split("/")[0]) for slot in verb.frames[-1])
        _, times = play(espeak, special.get(name, f"The guard {word} {rest}."))
        sounds |= {move.attributes["name"] for move in verb.moves if move.tag == "vgs:sound"}
        assert times, name
    assert len(WORDS.verbs) > 30
    assert len(sounds) > 10


def test_the_manuals_examples_play_and_its_verbs_exist(espeak, tmp_path):
    first, second = examples("docs/scripts.md", "text")
    play(espeak, first)
    (tmp_path / "stories.toml").write_text(examples("docs/scripts.md", "toml")[-1])
    visit, times = play(espeak, second, read_vocabulary(replace(SITE, file=tmp_path / "site.toml")))
    assert visit.troupe.company.props.all["hammer"].holder.name == "guide"
    assert times["hail3:sound:start"] == times["hail3:act:stroke"]
    listed = (ROOT / "docs/scripts.md").read_text(encoding="utf-8").split("## Verbs")[1].split("Many")[0]
    assert [word for word in re.findall(r"`(\w+)`", listed) if not WORDS.senses(word)] == []


def test_the_command_prints_the_script_and_names_what_it_leaves_out(tmp_path, capsys):
    file = tmp_path / "gate.txt"
    file.write_text(examples("docs/scripts.md", "text")[0], encoding="utf-16")
    story(file)
    assert "[EVENT call [HUMAN smith] [HUMAN guard]]" in capsys.readouterr().out
    file.write_text("The smith flew away.")
    with pytest.raises(Exit):
        story(file)
    printed = capsys.readouterr()
    assert not printed.out
    assert "line 1: cannot stage “The smith flew away.”" in printed.err


def test_a_site_is_refused_with_every_bad_sentence_of_its_story(tmp_path):
    (file := tmp_path / "tale.txt").write_text("The guard flew.\nThe smith swam.")
    feature = replace(CASTLE.features["well"], script=file)
    with pytest.raises(SiteError) as raised:
        read_scripts(replace(SITE, features={"well": feature}))
    assert [problem.where for problem in raised.value.problems] == [f"{file} line 1", f"{file} line 2"]


@pytest.mark.parametrize("text", ["<bml><head lexeme='NOD'/></bml>", "# A sequence\n0 test bml char guide"])
def test_a_text_file_of_bml_is_no_story(tmp_path, text):
    (file := tmp_path / "nod.txt").write_text(text)
    assert not is_story(file)


@pytest.mark.parametrize("language", CASTLE.languages)
def test_the_raid_is_spoken_in_the_visits_language_and_leaves_nobody_behind(espeak, language):
    postern, script, log = CASTLE.features["postern"], read_scripts(CASTLE)["postern"], Log()
    assert staged(postern.script, CASTLE).problems == ()
    assert all(CASTLE.texts[row, language].body for row in spoken_rows(script))
    cast = {
        block.actor: replace(CASTLE.characters[block.actor], model="mannequin") for block in script.blocks
    }
    cast["guide"] = replace(cast["guide"], placement=Placement(postern.guide_points[0], 0.0))
    site = replace(CASTLE, characters=cast, visitor=Placement(postern.activations[0].position, 0.0))
    visit = Visit(
        Venue(site, FlatGround(), skeletons(), shapes=load_props(site)[0]), language, None, 0, [log]
    )
    before = set(visit.troupe.bodies)
    visit.send(script)
    run(espeak, visit)
    assert log.warnings == []
    assert sum(point.endswith(":say:end") for point in log.times) == len(spoken_rows(script)) == 5
    assert set(visit.troupe.bodies) == before
