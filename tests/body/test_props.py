"""Props through the real realizer, on mannequins of several sizes."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.bml.stage import Log, block
from tests.body.mannequin import mannequin
from vrguide.app.props import load_props
from vrguide.bml.feedback import Warned
from vrguide.bml.readers.text import read_bml
from vrguide.body.skeleton import Skeleton
from vrguide.frame import FrameInput
from vrguide.nav.ground import FlatGround
from vrguide.site.stage import stage_from
from vrguide.space import look_at
from vrguide.visit.prop_poses import SPARKS
from vrguide.visit.stagehand import Stagehand
from vrguide.visit.trace import frame_row
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide_scenes.things.tools import THINGS

TICK = 1 / 60
ALONE = {"guide": {"position": [0, 0, 0]}}
PAIR = ALONE | {"smith": {"position": [0.5, 0, 2.2], "facing": [1, 0, 0]}}
GRASP = '<vgs:grasp id="g" prop="it"/>'


@cache
def skeleton(size):
    return Skeleton.from_model(mannequin(scale=size), "mannequin")


@cache
def vertices(thing):
    return np.concatenate([part.positions for part in THINGS[thing]().meshes[0].primitives])


def thing(model, **settings):
    return {"model": f"builtin:{model}", **settings}


class Play(Log):
    """Keeps every tick's row of the trace."""

    def __init__(self, props, characters=ALONE, size=1.0):
        super().__init__()
        site = stage_from({"characters": characters, "props": props}, Path("stage"), "mannequin")
        venue = Venue(site, FlatGround(), {"mannequin": skeleton(size)}, shapes=load_props(site)[0])
        self.rows, self.visit = [], Visit(venue, "en", None, 0, [self])
        self.props = self.visit.troupe.company.props

    def tick(self, visit):
        self.rows.append(frame_row(visit))

    def send(self, content, name="b", **attributes):
        self.visit.send(read_bml(block(content, name, **attributes)))
        return self

    def run(self, seconds=None):
        until = self.visit.time + (seconds or 60)
        while self.visit.time < until and (seconds or not self.visit.idle):
            self.visit.advance(FrameInput(self.visit.time + 0.1, None), posed=False)
        return self

    def at(self, point):
        time = self.times[point] if isinstance(point, str) else point
        return self.rows[math.ceil(time / TICK - 1e-6)]

    @property
    def messages(self):
        return [event.message for event in self.events if isinstance(event, Warned)]

    def largest_jolt(self, name="it"):
        """The greatest change of velocity in a tick, in m/s, of the prop's corners."""
        corners = [(0, 0, 0), (0, 0.1, 0.2), (0.1, 0, 0)]
        path = np.array([placed(row["props"][name], corners) for row in self.rows])
        return np.linalg.norm(np.diff(path, 2, axis=0), axis=2).max() / TICK


def placed(prop, points):

    return Rotation.from_quat(prop["orientation"]).apply(np.array(points, float)) + prop["position"]


def fist(row, hand, actor="guide"):
    """The middle of the ring that the middle finger and the wrist make."""
    joints = row["actors"][actor]["joints"]
    return np.mean([joints[f"{hand}Middle{part}"][:3] for part in ("Proximal", "Distal")], axis=0)


def grip_of(row, model):
    return placed(row["props"]["it"], [THINGS[model]().nodes[1].translation])[0]


@pytest.mark.parametrize("seed", range(7))
def test_from_anywhere_he_picks_it_up_at_the_stroke_and_lays_it_on_the_target(seed):
    random = np.random.default_rng(seed)
    model, size = list(THINGS)[seed % 5], random.uniform(0.75, 1.15)
    here, there = random.uniform((-1.5, -0.5, -1.5), (1.5, 1.3 * size, 1.5), (2, 3)).round(2)
    here[1], there[1] = max(here[1], 0), max(there[1], 0)
    facing = [math.sin(turn := random.uniform(0, 7)), 0, math.cos(turn)]
    play = Play({"it": thing(model, position=here.tolist(), facing=facing)}, size=size)
    play.send(GRASP + '<vgs:putDown id="p" target="{} {} {}" start="g:end"/>'.format(*there)).run().run(0.3)
    assert play.messages == []
    before, taken = play.at(play.times["b:g:stroke"] - TICK), play.at("b:g:stroke")
    assert (before["props"]["it"]["holder"], taken["props"]["it"]["holder"]) == (None, "guide")
    assert taken["props"]["it"]["position"] == pytest.approx(
        play.rows[0]["props"]["it"]["position"], abs=1e-3
    )
    for row in map(play.at, ("b:g:strokeEnd", "b:g:end", "b:p:ready")):
        assert math.dist(fist(row, taken["props"]["it"]["hand"]), grip_of(row, model)) < 0.055
    assert play.at("b:p:stroke")["props"]["it"]["holder"] is None
    resting = placed(play.rows[-1]["props"]["it"], vertices(model))
    assert resting[:, 1].min() == pytest.approx(there[1], abs=1e-3)
    assert (resting.min(axis=0) + resting.max(axis=0))[::2] / 2 == pytest.approx(there[::2], abs=0.04)
    assert play.largest_jolt() < 0.8


@pytest.mark.parametrize("seed", range(5))
def test_every_blow_lands_on_the_iron_and_none_goes_through(seed):
    random = np.random.default_rng(seed)
    size = (0.7, 1.0, 1.2, 0.85)[seed % 4]
    x, y, z = random.uniform((-1, 0.65 * size, -1), (1, 1.0 * size, 1.5)).round(2)
    tools = {"it": thing("hammer", holder="guide"), "tongs": thing("tongs", holder="guide", hand="left")}
    play = Play(tools, size=size)
    play.send(f'<gesture id="h" lexeme="HAMMER" target="{x} {y} {z}" vgs:repetition="3"/>').run()
    assert play.messages == []
    for blow in range(3):
        props = play.at(play.times["b:h:stroke"] + 0.9 * blow)["props"]
        assert math.dist(placed(props["tongs"], [(0, 0, 0.42)])[0], (x, y + 0.008, z)) < 0.002
        assert math.dist(placed(props["it"], [(0.062, 0, 0.24)])[0], (x, y + 0.016, z)) < 0.002
    head = vertices("hammer")[vertices("hammer")[:, 2] > 0.2]
    working = play.rows[round(play.times["b:h:ready"] / TICK) : round(play.times["b:h:relax"] / TICK)]
    lowest = np.array([placed(row["props"]["it"], head)[:, 1].min() for row in working]) - y
    assert lowest.min() > 0.012
    assert lowest.max() > 0.35 * size
    assert len(play.props.blows) == 3


def test_sparks_fly_for_a_moment_after_a_blow_on_work():
    tools = {"it": thing("hammer", holder="guide"), "tongs": thing("tongs", holder="guide", hand="left")}
    play = Play(tools).send('<gesture id="h" lexeme="HAMMER" target="0 0.82 0.55"/>')
    shown = [
        [pose.model for pose in play.run(seconds).visit.troupe.poses(play.visit.time)].count(SPARKS)
        for seconds in (0.8, 0.3, 1.0)
    ]
    assert shown == [0, 1, 0]


@pytest.mark.parametrize("target", [(0.2, 1.3, 0.5), (-2.0, 0.3, 1.0), (0.0, 1.95, 0.4)])
def test_a_fingertip_touches_the_target_at_the_stroke(target):
    play = Play({}).send('<vgs:reach id="r" mode="RIGHT_HAND" target="{} {} {}"/>'.format(*target)).run()
    joints = play.at("b:r:stroke")["actors"]["guide"]["joints"]
    middle, last = (np.array(joints[f"rightIndex{part}"][:3]) for part in ("Intermediate", "Distal"))
    assert play.messages == []
    assert math.dist(2 * last - middle, target) < 0.01


@pytest.mark.parametrize("model", ["hammer", "cup", "bucket"])
def test_both_hands_are_on_it_when_it_is_handed_over(model):
    play = Play({"it": thing(model, holder="guide")}, PAIR).send('<vgs:handOver id="h" to="smith"/>').run()
    row = play.at("b:h:stroke")
    assert play.messages == []
    assert row["props"]["it"]["holder"] == play.rows[-1]["props"]["it"]["holder"] == "smith"
    assert math.dist(fist(row, "right"), grip_of(row, model)) < 0.055
    assert math.dist(fist(row, "right", "smith"), grip_of(row, model)) < 0.18
    assert math.dist(fist(play.rows[-1], "right", "smith"), grip_of(play.rows[-1], model)) < 0.055
    assert play.largest_jolt() < 0.8


def test_what_is_offered_to_the_visitor_is_held_out_and_kept():
    play = Play({"it": thing("cup", holder="guide")}).send('<vgs:handOver id="h" to="ego"/>').run()
    assert grip_of(play.at("b:h:relax"), "cup")[2] > grip_of(play.rows[0], "cup")[2] + 0.15
    assert play.times["b:h:relax"] - play.times["b:h:stroke"] > 2
    assert (play.messages, play.rows[-1]["props"]["it"]["holder"]) == ([], "guide")


def test_a_cup_stays_upright_in_his_hand_while_he_walks_and_gestures_with_the_other():
    play = Play({"it": thing("cup", holder="guide")})
    play.send('<locomotion id="w" target="3 0 -2"/><gesture id="g" lexeme="WAVE"/>').run()
    assert play.messages == []
    assert play.at("b:g:stroke")["actors"]["guide"]["joints"]["leftHand"][1] > 1.3
    for row in play.rows:
        foot, rim = placed(row["props"]["it"], [(0, 0, 0), (0, 1, 0)])
        assert rim[1] - foot[1] > math.cos(math.radians(15))
        assert math.dist(fist(row, "right"), grip_of(row, "cup")) < 0.055


def test_a_clip_that_is_played_as_a_gesture_leaves_the_cup_alone():
    play = Play({"it": thing("cup", holder="guide")})
    play.send('<sbm:animation xmlns:sbm="http://ict.usc.edu" id="g" name="Idle_Wave"/>').run()
    assert play.at("b:g:stroke")["actors"]["guide"]["joints"]["leftHand"][1] > 1.3


def test_with_a_cup_in_one_hand_a_beat_does_not_take_the_arm_that_points():
    play = Play({"it": thing("cup", holder="guide")})
    play.send('<pointing id="p" target="2 1.5 3"/><gesture id="g" lexeme="BEAT"/>').run()
    assert play.messages == []
    assert play.at("b:p:stroke")["actors"]["guide"]["joints"]["leftHand"][1] > 1.2


def test_one_block_fetches_after_a_walk_and_puts_down_on_the_ground():
    play = Play({"it": thing("bucket", position=[2, 0, 3])})
    play.send(
        '<locomotion id="w" target="it"/><vgs:grasp id="g" prop="IT" start="w:end"/>'
        '<locomotion id="x" target="0 0 0" start="g:end"/><vgs:putDown id="p" start="x:end"/>'
    ).run().run(0.3)
    last = play.rows[-1]["props"]["it"]
    assert (play.messages, last["holder"], last["position"][1]) == ([], None, 0)
    assert math.hypot(*last["position"]) < 0.7


@pytest.mark.parametrize(("after", "holder"), [(0.7, None), (1.2, "guide")])
def test_an_interrupted_grasp_leaves_it_lying_or_in_the_hand(after, holder):
    play = Play({"it": thing("cup", position=[-0.1, 1.0, 0.45])}).send(GRASP).run(after)
    play.visit.interrupt("b")
    assert play.run(1.5).rows[-1]["props"]["it"]["holder"] == holder
    wrist = np.array([row["actors"]["guide"]["joints"]["rightHand"][:3] for row in play.rows])
    assert np.linalg.norm(np.diff(wrist, 2, axis=0), axis=1).max() / TICK < 0.5
    assert play.largest_jolt() < 0.5


def test_someone_destroyed_drops_what_he_borrowed_and_takes_his_own_along():
    props = {"it": thing("cup", position=[0.9, 1.0, 2.3]), "own": thing("sword", holder="smith", hand="left")}
    play = Play(props, PAIR).send(GRASP + '<vgs:destroy start="g:end"/>', characterId="smith").run().run(1)
    assert list(play.rows[-1]["props"]) == ["it"]
    assert play.rows[-1]["props"]["it"]["position"][1] == 0
    play.send('<vgs:create name="smith"/>', "c").run(0.2)
    assert play.rows[-1]["props"]["own"]["holder"] == "smith"


def test_of_two_who_reach_for_one_prop_the_later_is_warned():
    play = Play({"it": thing("cup", position=[-0.1, 1.0, 0.45])}, PAIR)
    play.send(GRASP).send(GRASP, "c", characterId="smith").run()
    assert play.rows[-1]["props"]["it"]["holder"] == "guide"
    assert [name for name, _ in play.warnings] == ["c:g"]


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        ('<vgs:grasp id="a" prop="cupp"/>', 'no prop "cupp". Did you mean "cup"'),
        ('<vgs:grasp id="a" prop="high"/>', "out of reach"),
        ('<vgs:grasp id="a" prop="cup" grip="rim"/>', 'no grip "rim"'),
        ('<vgs:grasp id="a" prop="cup" mode="RIGHT_HAND"/>', "that hand full"),
        ('<vgs:grasp id="a" prop="sword"/>', '"smith" holds "sword"'),
        ('<vgs:putDown id="a" prop="cup"/>', 'does not hold "cup"'),
        ('<vgs:handOver id="a" to="cup"/>', "can take nothing"),
        ('<vgs:handOver id="a" to="smith"/>', "both hands full"),
        ('<vgs:grasp id="a" prop="cup" start="0" stroke="1"/>', "did not get there"),
    ],
)
def test_what_cannot_be_done_gets_a_warning_and_moves_nothing(behaviour, words):
    props = {
        "it": thing("hammer", holder="guide"),
        "cup": thing("cup", position=[-9, 0, 0]),
        "high": thing("cup", position=[0, 3, 1]),
        "sword": thing("sword", holder="smith"),
        "tongs": thing("tongs", holder="smith", hand="left"),
    }
    play = Play(props, PAIR).send(behaviour).run()
    (message,) = play.messages
    assert words in message
    first, last = (
        {name: prop["holder"] for name, prop in play.run(0.1).rows[n]["props"].items()} for n in (0, -1)
    )
    assert first == last


def test_the_props_of_a_script_that_is_cut_short_are_put_down_and_go_back_unseen():
    play = Play({"it": thing("cup", position=[-0.1, 1.0, 0.45])}).send(GRASP).run()
    stagehand, cup = Stagehand(play.visit.troupe, play.visit.ego), play.props.all["it"]
    stagehand.clear_away(frozenset(), frozenset({"guide"}))
    play.run().run(0.3)
    stagehand.tidy()
    assert (play.messages, cup.holder, cup.rest.position[1], cup.at_home) == ([], None, 0, False)
    play.visit.ego.find_at(look_at((0, 1.6, 3), (0, 1.6, 9)))
    stagehand.tidy()
    assert cup.at_home
