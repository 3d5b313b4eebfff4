"""Lives in the yard, with the examples of the NICE and PUPPET papers and of the manual."""

import io
import math
import tomllib
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from benchmarks.endurance import Endurance
from tests.foyer.test_viewpoints import Desk
from tests.site.samples import yard_site
from tests.support.manual import examples
from vrguide.app.life import load_swaps
from vrguide.app.loading import choose
from vrguide.assets.model import Texture
from vrguide.bml.feedback import BlockProgress, Notice, Warned
from vrguide.errors import InputError
from vrguide.frame import FrameInput
from vrguide.minds.awareness import Awareness, Sensed
from vrguide.minds.life.conditions import Scene
from vrguide.minds.life.resident import Resident
from vrguide.minds.mind import Percept, TourEvent
from vrguide.minds.temperament_check import temperament_problems
from vrguide.site.fields import Fields
from vrguide.site.life.reader import read_life
from vrguide.visit.visit import Visit

CAST = """[characters.cook]
model = "mannequin.glb"
position = [-6, 0, 4]
facing = [1, 0, 0]

[characters.maid]
model = "mannequin.glb"
position = [0, 0, 4]
offstage = true

[props.bucket]
model = "builtin:bucket"
holder = "cook"

[props.cup]
model = "builtin:cup"
position = [-8, 0, 12]

"""
CHORES, SCENARIO = examples("docs/life.md", "toml")[:2]


def folder_with(parent, life):
    folder = yard_site(parent, ("site.toml", "[characters.guide]", CAST + "[characters.guide]"))
    (folder / "life.toml").write_text(life, encoding="utf-8-sig")
    return str(folder)


@pytest.fixture(scope="module")
def premises(tmp_path_factory):
    return choose(folder_with(tmp_path_factory.mktemp("life"), CHORES), None, None).load()


def read(site, life):
    problems = []
    root = Fields(tomllib.loads(life) if isinstance(life, str) else life, "life.toml", "", problems)
    root.pass_over("format")
    return read_life(root, site), [str(problem) for problem in problems]


def living(premises, life):
    life, problems = read(premises.venue.site, life)
    assert not problems
    return replace(premises.venue, site=replace(premises.venue.site, life=life))


class Day(Endurance):
    """No speech ever comes, so the guide stays where he is."""

    def __init__(self, premises, life, seed=0):
        super().__init__()
        self.messages, self.sounds = [], []
        self.visit = Visit(living(premises, life), "en", "level", seed, [self])
        self.cook = self.visit.troupe.bodies["cook"]
        self.household = self.visit._thinkers.household

    def event(self, event):
        super().event(event)
        assert not isinstance(event, Warned), event
        if isinstance(event, Notice):
            self.messages.append(event.values["message"])

    def run(self, seconds):
        cues = self.visit.troupe.company.sound_cues
        self.visit.soundscape.tick = lambda *_: None  # it would take the cues
        for _ in range(round(seconds * 5)):
            self.visit.advance(FrameInput(self.visit.time + 0.2, None), posed=False)
        self.sounds = [cue.name for _, cue, _ in cues]
        return self

    def visitor_to(self, feet):
        self.visit.ego.move_to(self.visit.venue.ground, feet)
        return self

    def doing(self):
        return {type(cue.action).__name__ for cue in self.visit.troupe.cues["cook"] if ".sub." not in cue.id}


def test_the_manuals_cook_fetches_water_and_equal_seeds_give_equal_events(premises):
    first, again, other = (Day(premises, CHORES, seed).run(24) for seed in (1, 1, 2))
    assert first.sounds == ["splash"]
    assert {a.actor: a.texture for a in first.visit.troupe.poses(24)}["bucket"] == "wet"
    assert first.records["cook"].walked > 10
    assert not first.problems
    assert first.fingerprint == again.fingerprint != other.fingerprint


def test_he_greets_her_and_then_goes_on_where_he_left_off(premises):
    life = """
    lives.cook.select = ["greet", "errand"]
    behaviours.greet.when = "sees anyone 3"
    behaviours.greet.cooldown = 60
    behaviours.greet.sequence = [{ event = "hello" }, { look = "them" }]
    behaviours.errand.sequence = [
        { event = "off" }, { go_to = "pump_g1" }, { event = "there" }, { wait = 99 }]
    """
    day = Day(premises, life).run(2)
    x, _, z = day.cook.position
    assert day.visitor_to((x + 2.5, 0, z + 1)).run(1).doing() == {"Gaze"}
    assert day.run(17).messages == ["off", "hello", "there"]


def test_nice_start_music_draws_sounds_and_cameras_from_pools(premises):
    life = """
    pools = { music = ["bell", "drum", "horn"], views = ["left", "right"] }
    cameras.left = { position = [-9, 2, 4], target = "cook" }
    cameras.right = { position = [-3, 2, 4], target = "cook" }
    behaviours.go_to_centre.go_to = "home"
    lives.cook.sequence = [
        "go_to_centre", { sound = "music" }, { camera = "left" }, { look = "views", seconds = 1 }]
    """
    day = Day(premises, life).run(10)
    assert len(day.sounds) > 3
    assert set(day.sounds) <= {"bell", "drum", "horn"}
    assert all(one != two for one, two in pairwise(day.sounds))
    assert day.visit.troupe.dressing.shot.position == (-9, 2, 4)


def test_nice_dance_step_plays_its_tracks_at_once(premises):
    life = """lives.cook.sequence = [
        { parallel = [{ sequence = [{ wait = 0.3 }, { head = "NOD" }] }, { gesture = "WAVE" }] },
        { event = "done" }]
    """
    day = Day(premises, life).run(0.8)
    assert len(day.doing()) == 2
    assert not day.messages
    assert day.run(3).messages == ["done"]


def test_nice_a_script_cannot_be_followed_by_those_that_it_names(premises):
    life = """
    lives.cook.do = "any"
    behaviours.any.pick = ["window", "desk", "dance"]
    behaviours.window = { event = "window", not_followed_by = ["window", "desk"] }
    behaviours.desk.event = "desk"
    behaviours.dance.event = "dance"
    """
    pairs = set(pairwise(Day(premises, life).run(10).messages))
    assert {after for before, after in pairs if before == "window"} == {"dance"}
    assert ("desk", "window") in pairs


def test_a_while_that_lapses_stops_the_walk(premises):
    day = Day(premises, 'lives.cook = { while = "at home 1.5", go_to = "pump_g1" }').run(6)
    assert 1.5 < math.dist(day.cook.position, (-6, 0, 4)) < 3.5


def test_puppet_the_tractor_sounds_when_someone_comes_close(premises):
    day = Day(premises, 'lives.cup = { when = "near ego 1", cooldown = 30, sound = "knock" }').run(1)
    assert not day.sounds
    assert day.visitor_to((-8.5, 0, 12)).run(2).sounds == ["knock"]


def test_puppet_the_scenario_populates_the_world(premises):
    day = Day(premises, SCENARIO.replace("cook", "maid")).run(1)
    assert "maid" not in day.visit.troupe.bodies
    day.household.hear(TourEvent(1.0, "featureEnd", "pump"))
    assert "maid" in day.run(1).visit.troupe.bodies
    assert day.visit.troupe.dressing.shot
    assert not day.run(4).visit.troupe.dressing.shot


def test_nobody_walks_into_a_story_or_makes_a_noise_during_it(premises, monkeypatch):
    life = 'lives.cook.select = [{ go_to = "pump_g1" }, { do = [{ sound = "horn" }, { event = "tried" }] }]'
    day = Day(premises, life)
    monkeypatch.setattr(day.household, "_lively", False)  # the scene then stays as it is set
    scene = day.household.scene
    scene.positions, scene.speech = day.visit.troupe.company.places, True
    scene.stop = day.visit.venue.site.features["pump"]
    assert day.run(2).messages
    assert not day.sounds
    assert day.records["cook"].walked == 0


def test_a_window_takes_the_camera_until_she_walks(premises):
    life = 'scenario.one.enter.camera = "high"\ncameras.high = { position = [0, 6, 12], target = "cook" }'
    desk = Desk(living(premises, life))
    desk.hold(0.3)
    assert desk.snapshot.listener.position == pytest.approx((0, 6, 12))
    desk.hold(0.3, "w")
    assert desk.snapshot.listener.position[1] < 2


def test_a_texture_tints_the_materials_of_its_prop(premises):
    (swaps,) = premises.swaps.values()
    assert all(new.colour[0] == old.colour[0] / 2 for old, new in swaps["wet"].items())
    assert swaps["wet"]


def test_a_texture_replaces_the_image_of_the_named_material(premises, tmp_path):
    old, new = (png(colour) for colour in ("grey", "blue"))
    (tmp_path / "Wet.PNG").write_bytes(new)
    key = next(iter(premises.swaps))
    plain = premises.characters[key]
    part = plain.meshes[0].primitives[0]
    wood, iron = (replace(part.material, name=name, colour_map=Texture(old)) for name in ("Wood", "Iron"))
    mesh = replace(plain.meshes[0], primitives=(replace(part, material=wood), replace(part, material=iron)))
    pictured = replace(plain, meshes=(mesh,))

    def swaps(model, settings):
        site = living(premises, f'textures.wet = {{ of = "bucket", {settings} }}').site
        return load_swaps(replace(site, file=tmp_path / "site.toml"), {key: model})[key]["wet"]

    swapped = swaps(pictured, 'material = "wood", image = "wet.png"')
    assert {before.name: after.colour_map.image for before, after in swapped.items()} == {"Wood": new}
    with pytest.raises(InputError, match='there is no file "dry'):
        swaps(pictured, 'image = "dry.png"')
    bare = replace(mesh, primitives=(replace(part, material=replace(wood, colour_map=None)),))
    with pytest.raises(InputError, match="has no image there to replace"):
        swaps(replace(plain, meshes=(bare,)), 'image = "wet.png"')


def png(colour):
    Image.new("RGB", (2, 2), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def pair_of_minds(premises, life):
    site, scene = living(premises, life).site, Scene()
    return scene, *(Resident(name, site, "en", scene, np.random.default_rng(0)) for name in ("cook", "maid"))


def thought(mind, time, **more):
    return "".join(mind.think(replace(Percept(time, (0, 0, 0), (0, 0, 0), ()), **more)))


def test_he_says_a_row_by_sentences_and_never_across_another(premises):
    scene, cook, maid = pair_of_minds(premises, 'lives.cook.say = "pump"\nlives.maid.say = "wall"')
    assert "winter" in thought(cook, 0)
    assert not thought(maid, 0)
    scene.speech = False
    assert "1183" in thought(cook, 5, feedback=(BlockProgress(5, "cook", "cook.1", "end"),))
    thought(cook, 6, scripted=True)
    assert "<speech" not in thought(cook, 9) + thought(cook, 10)
    scene.speech, scene.speech_at = False, 10
    assert not thought(cook, 11)
    assert "winter" in thought(cook, 13)
    guide = Sensed("guide", (3, 0, 0), 3, heard=True, speaking=True)
    assert "REPLACE" in thought(cook, 14, aware=Awareness((guide,)))


def test_them_is_the_nearest_anyone_whoever_else_is_met(premises):
    scene, cook, _ = pair_of_minds(
        premises,
        """lives.cook.select = [
            { when = "near ego 1", cooldown = 60, wait = 1 },
            { when = ["near anyone 5", "near ego 9"], do = [{ wait = 1 }, { look = "them" }] }]""",
    )
    scene.positions = {"guide": (4, 0, 0), "maid": (2, 0, 0), "ego": (8, 0, 0)}
    scene.people = tuple(scene.positions)
    thought(cook, 0)
    scene.positions["ego"] = (0.5, 0, 0)
    assert 'target="maid"' in "".join(thought(cook, time) for time in (0.5, 2, 2.1))


def test_a_misspelt_lexeme_is_warned_of_before_the_visit(premises):
    life = """lives.cook.do = [{ gesture = ["wave", "WAEV"] }, { head = "NOOD" }, { face = "SMLE" },
        { head = "nod" }, { face = "smile" }, { gesture = "POINT", target = "pump" }]"""
    warnings = [str(problem) for problem in temperament_problems(living(premises, life).site)]
    assert len(warnings) == 3
    for warning, word in zip(warnings, ("WAEV", "NOOD", "SMLE"), strict=True):
        assert word in warning
        assert "lives.cook" in warning


@pytest.mark.parametrize(
    ("life", "message"),
    [
        ('lives.cook.go_to = "pumb"', 'lives.cook.go_to: there is no place "pumb"'),
        ('lives.cook = { wait = 1, head = "NOD" }', "it does wait and head"),
        ('lives.cook = { wait = 1, when = "smells ego" }', 'there is no condition "smells"'),
        ('lives.cook = { wait = 1, when = "sees" }', '"sees" is no condition'),
        ("lives.cook = { wait = 1, cooldwn = 3 }", "cooldown"),
        ('lives.cup.go_to = "pump"', "a prop has no body"),
        ("lives.guide.wait = 1", "the guide leads the tour"),
        ('behaviours.a.do = "b"\nbehaviours.b.do = "a"', "it uses itself: a > b > a"),
        ('scenario.a.next = [{ to = "a", on = "featureEnd pumb" }]', 'there is no feature "pumb"'),
        ("".join(f'behaviours.b{n}.do = "b{n + 1}"\n' for n in range(2000)), "more than 30 deep"),
        ("".join(f'behaviours.b{n}.do = ["b{n + 1}", "b{n + 1}"]\n' for n in range(20)), "10000 parts"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_are_named_with_their_place(premises, life, message):
    assert any(message in problem for problem in read(premises.venue.site, life)[1])


def test_an_unknown_sound_is_refused_before_the_visit(tmp_path):
    with pytest.raises(InputError, match='there is no sound "splosh"'):
        choose(folder_with(tmp_path, CHORES.replace("splash", "splosh")), None, None).load()


KEYS = st.sampled_from(
    ["sequence", "pick", "do", "wait", "when", "go_to", "look", "seconds", "of", "next", "enter"]
)
VALUES = st.recursive(
    st.sampled_from(["cook", "near ego 2", "", "pump"]) | st.integers(-2, 9) | st.floats() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.sampled_from(["lives", "scenario", "pools", "textures", "cameras"]), VALUES)
def test_any_data_is_either_read_or_complained_of(premises, table, value):
    life, problems = read(premises.venue.site, {table: {"cook": value}})
    assert problems or table == "pools" or life.trees or life.states or life.textures


@pytest.mark.parametrize(("holding", "again"), [(("bucket",), True), ((), False)])
def test_what_was_cut_short_is_done_again_only_if_it_is_still_needed(premises, holding, again):
    _, cook, _ = pair_of_minds(premises, 'lives.cook.put_down = "bucket"')
    assert "putDown" in thought(cook, 0, holding=("bucket",))
    thought(cook, 1, scripted=True, holding=holding)
    assert ("putDown" in thought(cook, 5, holding=holding)) == again
