"""Clips through the whole product: files beside a stage, BML in, joints out."""

import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrguide
from tests.body.mannequin import mannequin
from tests.body.rigs import names_in, plain, renamed, under_root
from tests.body.stage import MANNEQUIN, Corridor, Slope, Stage, World, degrees_between, sole_heights
from vrguide.app.perform import perform
from vrguide.app.setting import choose_setting
from vrguide.assets.bvh import read_bvh
from vrguide.assets.clips import sample_clip
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Channel, Clip
from vrguide.assets.placement import model_from_nodes
from vrguide.bml.actions import Animation
from vrguide.body.animation.capture import capture
from vrguide.body.animation.retarget import retarget
from vrguide.site.figures import ClipEntry

CMU = {"walk": "cmu_12_01_walk.bvh", "jump": "cmu_01_01_jump_turn.bvh"}
THEIRS = {"UpperLeg": "UpLeg", "LowerLeg": "Leg", "Foot": "Foot", "UpperArm": "Arm", "LowerArm": "ForeArm"}
LIMBS = (("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"), ("UpperArm", "LowerArm"), ("LowerArm", "Hand"))


@pytest.fixture(autouse=True)
def _no_spare_people(monkeypatch):
    """Nobody is created here, and loading them would take most of the time."""
    monkeypatch.setattr("vrguide.app.loading.PEOPLE", {})


def saluting(model, name="Armature|Salute"):
    """From a T-pose, the right arm is straight up after one second and level again after two."""
    node = [each.name for each in model.nodes].index("rightUpperArm")
    turns = Rotation.from_euler("z", [[0], [-90], [0]], degrees=True).as_quat()
    return replace(model, clips=(Clip(name, (Channel(node, "rotation", "LINEAR", np.arange(3.0), turns),)),))


def staged(folder, clips=None, model=None, **character):
    (folder / "man.glb").write_bytes(write_glb(model or mannequin()))
    (folder / "clips").mkdir(exist_ok=True)
    mixamo = renamed(saluting(plain(arm_drop=0, scale=100), "mixamo.com"), names_in("mixamo"))
    (folder / "clips" / "Raise Arm.GLB").write_bytes(write_glb(mixamo))
    cast = {"guide": {"model": "man.glb", "position": [0, 0, 0], "idle": 0, **character}}
    values = {"characters": cast, "targets": {"vase": [3, 1.6, 3], "door": [0, 0, 8]}, "clips": clips or {}}
    (folder / "stage.json").write_text(json.dumps(values))
    return folder / "stage.json"


class Played:
    def __init__(self, file, behaviours, seconds):
        with vrguide.Stage.from_file(file) as stage:
            stage.send(f'<bml id="b">{behaviours}</bml>')
            self.events, self.poses = [], [stage.pose("guide").joints]
            for _ in range(round(seconds * 60)):
                self.events += stage.step()
                self.poses.append(stage.pose("guide").joints)
        assert not [event.xml for event in self.events if event.kind == "warningFeedback"]
        self.times = {event.id: event.time for event in self.events}

    def at(self, joint):
        return np.array([pose[joint][:3] for pose in self.poses])

    def limb(self, top="rightUpperArm", end="rightLowerArm"):
        return self.at(end) - self.at(top)

    def highest(self):
        return self.limb()[:, 1].argmax() / 60

    def fastest(self):
        """Metres a second, of any joint."""
        return max(np.linalg.norm(np.diff(self.at(j), axis=0), axis=1).max() for j in self.poses[0]) * 60

    def slips(self):
        """Metres a second of the slowest foot joint, in each tick."""
        feet = [self.at(side + joint) for side in ("left", "right") for joint in ("Foot", "Toes")]
        return np.linalg.norm(np.diff(feet, axis=1), axis=2).min(axis=0) * 60


@pytest.mark.parametrize(
    ("written", "peak", "end"),
    [("", 1, 2), ('speed="2"', 0.5, 1), ('start="0" end="3"', 1.5, 3), ('start="0" stroke="1.5"', 1.5, None)],
)
def test_a_clip_from_another_rig_meets_its_times(tmp_path, written, peak, end):
    played = Played(staged(tmp_path), f'<animation id="a" name="raise_arm" {written}/>', 3.7)
    assert played.highest() == pytest.approx(peak, abs=0.04)
    assert degrees_between(played.limb()[round(peak * 60)], (0, 1, 0)) < 3
    assert end is None or played.times["b:a:end"] == pytest.approx(end)
    assert played.at("rightHand")[-1] == pytest.approx(played.at("rightHand")[0], abs=0.01)


def test_a_loop_keeps_its_speed_until_its_written_end(tmp_path):
    played = Played(staged(tmp_path), '<animation id="a" name="raise arm" loop="true" end="6"/>', 6)
    assert degrees_between(played.limb()[[60, 180, 300]], (0, 1, 0)).max() < 3


def test_a_declared_clip_has_its_part_span_and_sync_points(tmp_path):
    entry = {"file": "clips/raise arm.glb", "part": "right_arm", "from": 0.4, "stroke": 1}
    beside = '<gesture id="g" lexeme="BEAT" mode="LEFT_HAND"/><locomotion id="l" target="door"/>'
    played = Played(staged(tmp_path, {"hail": entry}), f'<animation id="a" name="hail"/>{beside}', 2)
    assert (played.times["b:a:stroke"], played.highest()) == pytest.approx((0.6, 0.6), abs=0.05)
    assert played.times["b:g:start"] == played.times["b:l:start"] == 0
    assert played.at("hips")[-1, 2] > 1


def test_a_character_plays_its_own_animations_at_its_given_height(tmp_path):
    model = under_root(plain(arm_drop=0), rotation=(0.0, 1.0, 0.0, 0.0))
    file = staged(
        tmp_path, model=renamed(saluting(model), {"head": "Kopf"}), height=1.2, bones={"head": "Kopf"}
    )
    played = Played(file, '<animation id="a" name="salute"/>', 1)
    assert degrees_between(played.limb()[-1], (0, 1, 0)) < 3
    assert played.at("head")[-1, 1] == pytest.approx(1.18, abs=0.03)


def test_a_gaze_and_a_nod_show_over_a_clip(tmp_path):
    clip = '<animation id="a" name="raise arm"/>'
    gazing = Played(staged(tmp_path), clip + '<gaze id="g" target="vase" end="2"/>', 1.2).poses[-1]
    sight = Rotation.from_quat(gazing["leftEye"][3:]).apply([0, 0, 1])
    assert degrees_between(sight, np.subtract((3, 1.6, 3), gazing["leftEye"][:3])) < 2
    nodding = Played(staged(tmp_path), clip + '<head id="h" lexeme="NOD" start="0.5"/>', 1.5)
    assert np.ptp(nodding.at("leftEye")[30:, 1]) > 0.01


def test_a_name_with_no_clip_is_still_a_gesture(tmp_path):
    played = Played(staged(tmp_path), '<animation id="a" name="HandsAtSide_RArm_Wave"/>', 1.5)
    assert played.at("rightHand")[:, 1].max() > 1.3


def test_perform_finds_a_clip_beside_the_bml_file(tmp_path, capsys):
    staged(tmp_path)
    (tmp_path / "clips" / "broken.bvh").write_text("not named, so not read")
    (file := tmp_path / "clips" / "act.xml").write_text(
        '<bml id="b"><animation id="a" name="RaiseArm"/></bml>'
    )
    (tmp_path / "other").mkdir()
    (stage := tmp_path / "other" / "stage.json").write_text(
        json.dumps({"characters": {"guide": {"model": "../man.glb", "position": [0, 0, 0]}}})
    )
    assert perform([str(file)], choose_setting(None, stage, None), None, None, None, None)
    assert "b:a:end" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"file": "none.bvh"}, "none.bvh: there is no such file"),
        ({"file": "stage.json"}, "Export the clip as .glb or .bvh"),
        ({"file": "man.glb"}, "clips.bad: the file holds no animation"),
        ({"file": "clips/Raise Arm.GLB", "animation": "mixamo"}, 'Did you mean "mixamo.com"'),
        ({"file": "clips/Raise Arm.GLB", "stroke": 7}, "ends at 2.00 s, before 7 s"),
        ({"file": "clips/Raise Arm.GLB", "part": "uper"}, 'Did you mean "upper"'),
        ({"stroke": 1, "relax": 0.5}, "clips.bad.relax"),
        ({}, 'no character\'s model has an animation "bad"'),
    ],
)
def test_a_wrong_clip_is_reported(tmp_path, entry, message):
    with pytest.raises(vrguide.InputError, match=message):
        vrguide.Stage.from_file(staged(tmp_path, {"bad": entry}))


@pytest.fixture(scope="module")
def warrior(reference_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    (folder / "clips").mkdir()
    for name, file in CMU.items():
        shutil.copy(reference_data / "people" / file, folder / "clips" / f"{name}.bvh")
    values = {"characters": {"guide": {"position": [0, 0, 0]}}, "targets": {"door": [3, 0, 6]}}
    (folder / "stage.json").write_text(json.dumps(values))
    return folder / "stage.json"


@pytest.mark.parametrize(("name", "seconds"), [("walk", 4.35), ("jump", 22.9)])
def test_the_warrior_moves_his_limbs_as_the_recorded_person_did(warrior, name, seconds):
    played = Played(warrior, f'<animation id="a" name="{name}"/>', seconds + 1)
    assert played.times["b:a:end"] == pytest.approx(seconds, abs=0.03)
    model = read_bvh(warrior.parent / "clips" / f"{name}.bvh")
    ticks, names = np.arange(30, round(seconds * 60) - 30, 5), [node.name for node in model.nodes]
    poses = [model_from_nodes(model, sample_clip(model, model.clips[0], (t + 0.5) / 60)) for t in ticks]
    source = dict(zip(names, np.array(poses)[:, :, :3, 3].swapaxes(0, 1), strict=True))
    # He starts facing his own way, so the two differ by one turn about the vertical.
    ours, theirs = (
        played.limb("rightUpperLeg", "leftUpperLeg")[ticks],
        source["LeftUpLeg"] - source["RightUpLeg"],
    )
    turn = np.angle(np.sum((ours[:, 2] + 1j * ours[:, 0]) / (theirs[:, 2] + 1j * theirs[:, 0])))
    turn = Rotation.from_euler("y", turn)
    for side in ("left", "right"):
        for top, end in LIMBS:
            start, stop = (source[side.title() + THEIRS.get(joint, joint)] for joint in (top, end))
            misses = degrees_between(played.limb(side + top, side + end)[ticks], turn.apply(stop - start))
            assert misses.mean() < 9, side + top
            assert misses.max() < 18, side + top
    legs = [np.linalg.norm(played.limb(f"left{a}", f"left{b}")[0]) for a, b in LIMBS[:2]]
    recorded = sum(np.linalg.norm(model.nodes[names.index(n)].translation) for n in ("LeftLeg", "LeftFoot"))
    way = turn.apply(source["Hips"] - source["Hips"][0]) * sum(legs) / recorded
    assert np.abs(played.at("hips")[ticks] - played.at("hips")[ticks[0]] - way).max() < 0.15
    assert played.at("hips")[-1, ::2] == pytest.approx(played.at("hips")[ticks[-1], ::2], abs=0.7)
    toes = np.minimum(played.at("leftToes")[:, 1], played.at("rightToes")[:, 1])
    assert toes.min() > toes[0] - 0.005
    assert np.percentile(played.slips()[toes[1:] < toes[0] + 0.003], 95) < 0.05
    assert played.fastest() < 9


@pytest.mark.parametrize(
    "behaviours",
    [
        '<animation id="a" name="walk" loop="true" end="6"/>',
        '<animation id="a" name="walk"/><animation id="c" name="walk" start="a:relax"/>',
        '<animation id="a" name="walk"/><locomotion id="l" target="door" start="a:end"/>',
    ],
)
def test_he_goes_on_from_where_a_clip_took_him_without_a_jump(warrior, behaviours):
    played = Played(warrior, behaviours, 7)
    assert played.fastest() < 6
    assert played.at("hips")[-1, 2] > played.at("hips")[265, 2] + 0.8 > 4


@pytest.fixture(scope="module")
def walker(reference_data):
    model = read_bvh(reference_data / "people" / CMU["walk"])
    clip = retarget(capture(model, model.clips[0], ClipEntry("walk", None, "walk")), MANNEQUIN)
    return replace(MANNEQUIN, clips={"walk": clip})


def test_a_wall_holds_him_back(walker):
    stage = Stage(World(ground=Corridor(1.0)), skeleton=walker, yaw=math.pi / 2)
    stage.play(Animation("walk"))
    stage.run(1)
    assert 0.7 < stage.body.position[0] <= 1
    assert stage.at("hips")[:, 0].max() < 1.15


def test_a_slope_carries_his_feet(walker):
    stage = Stage(World(ground=Slope(riser=0.03)), skeleton=walker)
    stage.play(Animation("walk"))
    stage.run(1)
    assert stage.body.position[1] > 0.15
    assert np.abs(sole_heights(stage).min(axis=1)).max() < 0.03


def test_an_interrupted_clip_leaves_him_standing_there(walker):
    stage = Stage(skeleton=walker)
    stage.start(Animation("walk"))
    stage.run(2)
    assert stage.body.eyes == pytest.approx((stage.at("leftEye") + stage.at("rightEye"))[-1] / 2, abs=0.03)
    stage.cues.clear()
    stage.run(1.5)
    assert stage.speed("hips").max() < 2
    assert stage.at("hips")[-1, 2] == pytest.approx(stage.at("hips")[119, 2], abs=0.4)
    assert np.abs(sole_heights(stage)[-1]).max() < 0.005


def test_he_can_be_put_elsewhere_during_a_clip(walker):
    stage = Stage(skeleton=walker)
    stage.start(Animation("walk"))
    stage.run(1)
    stage.body.place((10.0, 0.0, 0.0), math.pi)
    stage.run(2)
    assert stage.at("hips")[-1, ::2] == pytest.approx((10, -1.9), abs=0.4)
