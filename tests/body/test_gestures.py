import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.body.stage import TICK, Stage, World, assert_clear_of_the_trunk, elbow_bend, finger_miss, polar
from vrguide.bml.actions import Animation, Gaze, Gesture, Locomotion, Pointing
from vrguide.bml.timing import Failure
from vrguide.body.bones import FINGERS
from vrguide.body.repertoire import standard_repertoire

LEXEMES = sorted(standard_repertoire().gestures)


def hand_height(stage):
    return stage.at("rightHand")[:, 1] - stage.at("hips")[:, 1]


@settings(max_examples=40)
@given(st.floats(-180, 180), st.floats(1.3, 30), st.floats(-1, 1.5), st.sampled_from(["left", "right"]))
@example(180, 3, 0, "right")
@example(-180, 3, 0, "right")
def test_the_finger_is_on_the_target_at_the_stroke(direction, distance, slope, side):
    target = polar(direction, distance, 1.45 + slope * distance)
    stage = Stage(World({"thing": target}))
    stroke = stage.start(Pointing("thing", f"{side.upper()}_HAND")).times["stroke"]
    stage.until(stroke)
    assert finger_miss(stage, side, target, stroke) < 3
    assert 15 < elbow_bend(stage, side)[-1] < 50
    assert stage.speed(f"{side}IndexDistal").max() < 6


@pytest.mark.parametrize(
    ("direction", "hand", "claim"), [(50, "LEFT_HAND", "leftArm"), (-50, "RIGHT_HAND", "rightArm")]
)
def test_he_points_with_the_nearer_hand_and_beats_with_the_other(direction, hand, claim):
    body = Stage(World({"thing": polar(direction, 3, 1.0)})).body
    pointing = body.plan(Pointing("thing"))
    assert (pointing.action.hand, pointing.claims) == (hand, {claim})
    assert all(claim not in body.plan(Gesture("BEAT")).claims for _ in range(10))


def test_the_arm_swings_over_to_a_visitor_who_teleports():
    stage = Stage(World(others={"ego": (0.0, 0.0, 2.0)}))
    times = stage.start(Pointing("ego")).times
    stage.until(times["stroke"])
    stage.world.others["ego"] = (-4.0, 0.0, 1.0)
    stage.until(times["relax"])
    assert finger_miss(stage, "right", (-4, 1.62, 1), times["relax"]) < 3
    assert stage.speed("rightHand").max() < 3.5


def test_pointing_straight_up_does_not_flip_the_elbow():
    stage = Stage(World({"up": (0.2, 4.0, 0.0)}))
    (cue,) = stage.play(Pointing("up", "LEFT_HAND"))
    assert finger_miss(stage, "left", (0.2, 4, 0), cue.times["stroke"]) < 3
    assert np.abs(np.diff(stage.at("leftLowerArm"), 2, axis=0)).max() < 0.01


def test_he_points_while_walking():
    stage = Stage(World({"far": (0.0, 0.0, 20.0), "tower": (-6.0, 5.0, 8.0)}))
    stage.start(Locomotion("far"))
    stage.run(2)
    times = stage.start(Pointing("tower")).times
    stage.until(times["relax"])
    assert all(finger_miss(stage, "right", (-6, 5, 8), times[point]) < 3 for point in ("stroke", "relax"))
    assert stage.body.position[0] == pytest.approx(0, abs=1e-6)


def test_after_pointing_behind_him_he_turns_back_to_the_visitor():
    stage = Stage(World({"tower": (1.0, 4.0, -9.0)}, {"ego": (0.0, 0.0, 2.0)}))
    stage.play(Gaze("ego", shift=True))
    stage.play(Pointing("tower"))
    stage.run(2)
    assert stage.yaws("hips").max() > 70
    assert abs(stage.body.yaw) < 0.2


@pytest.mark.parametrize("lexeme", LEXEMES)
def test_a_gesture_rises_stays_out_of_the_body_and_returns(lexeme):
    stage = Stage()
    stage.play(Gesture(lexeme, "BOTH_HANDS" if lexeme in ("BEAT", "SHRUG") else "RIGHT_HAND"))
    heights = hand_height(stage)
    assert heights.max() > heights[0] + 0.2
    assert heights[-1] == pytest.approx(heights[0], abs=0.02)
    assert elbow_bend(stage, "right").max() < (150 if lexeme == "LISTEN" else 140)  # the ear is near
    assert_clear_of_the_trunk(stage)
    assert stage.speed("rightMiddleDistal").max() < (7 if lexeme == "HAMMER" else 3.5)


def test_beats_vary():
    stage = Stage()
    cues = [stage.play(Gesture("BEAT"))[0] for _ in range(12)]
    assert {cue.action.hand for cue in cues} == {"LEFT_HAND", "RIGHT_HAND", "BOTH_HANDS"}
    strokes = [stage.frame(cue.times["stroke"]) for cue in cues if cue.action.hand == "RIGHT_HAND"]
    assert np.ptp(stage.at("rightHand")[strokes], axis=0).max() > 0.03


def test_a_beat_bottoms_out_on_its_stroke():
    stage = Stage()
    (cue,) = stage.play(Gesture("BEAT", "RIGHT_HAND"))
    first, stroke, last = (stage.frame(cue.times[point]) for point in ("ready", "stroke", "strokeEnd"))
    assert first + hand_height(stage)[first:last].argmin() == pytest.approx(stroke, abs=2)


def test_one_gesture_flows_into_the_next_without_sinking():
    stage = Stage()
    first = stage.start(Gesture("BEAT", "RIGHT_HAND"))
    second = stage.start(Gesture("PRESENT", "RIGHT_HAND"), delay=first.times["relax"] + 0.05)
    stage.play()
    heights = hand_height(stage)
    assert (
        heights[stage.frame(first.times["ready"]) : stage.frame(second.times["relax"])].min()
        > heights[0] + 0.15
    )


def test_a_speaker_keeps_his_hand_up_until_he_has_finished():
    stage = Stage()
    speech, beat = stage.say("la" * 20), stage.start(Gesture("BEAT", "RIGHT_HAND"))
    stage.until(speech.times["end"] + 3)
    heights = hand_height(stage)
    assert heights[stage.frame(beat.times["end"] + 0.5)] > heights[0] + 0.15
    assert heights[-1] == pytest.approx(heights[0], abs=0.02)


def test_an_interrupted_arm_sinks_gently():
    stage = Stage()
    stage.start(Gesture("WAVE"))
    stage.run(0.9)
    stage.cues.clear()
    stage.run(1.0)
    assert stage.speed("rightHand")[stage.frame(0.9) :].max() < 2.5
    assert hand_height(stage)[-1] == pytest.approx(hand_height(stage)[0], abs=0.02)


def test_a_stroke_that_is_put_off_lands_late_and_without_a_jump():
    stage = Stage(World({"thing": (-1.0, 2.0, 3.0)}))
    cue = stage.start(Pointing("thing"))
    stage.run(0.3)
    cue.times.update({point: time + 1 for point, time in cue.times.items() if point != "start"})
    stage.play()
    assert finger_miss(stage, "right", (-1, 2, 3), cue.times["stroke"] - 1) > 5
    assert finger_miss(stage, "right", (-1, 2, 3), cue.times["stroke"]) < 3
    assert stage.speed("rightHand").max() < 3


@pytest.mark.parametrize("speed", [1.0, 1.5])
def test_each_blow_of_the_hammer_lands_at_speed_in_the_same_place(speed):
    stage = Stage(World({"aside": polar(-60, 2, 0.5)}), idle=0.0)
    stroke = stage.start(Gesture("HAMMER", repetition=3, speed=speed)).times["stroke"]
    stage.start(Gaze("aside", "WAIST"), delay=stroke)
    stage.play()
    heights = stage.at("rightHand")[:, 1]
    blows = [stage.frame(stroke + n * 0.9 / speed) for n in range(3)]
    for blow in blows:
        assert heights[blow - 10 : blow + 10].argmin() in (9, 10)
        assert stage.speed("rightHand")[blow - 3] > 2
    assert np.ptp(stage.at("rightHand")[blows], axis=0).max() < 0.06
    assert heights[blows[1] : blows[2]].max() > 1.45


@pytest.mark.parametrize(("lexeme", "axis", "swings"), [("CHOP", 1, 3), ("WAVE", 0, 7)])
def test_a_stroke_is_repeated(lexeme, axis, swings):
    stage = Stage(idle=0.0)
    (cue,) = stage.play(Gesture(lexeme, repetition=3))
    track = stage.at("rightHand")[stage.frame(cue.times["ready"]) : stage.frame(cue.times["strokeEnd"]), axis]
    low = track < track.min() + 0.25 * np.ptp(track)
    assert np.count_nonzero(low[1:] & ~low[:-1]) == pytest.approx(swings, abs=swings // 7)


def acceleration(stage):
    return np.linalg.norm(np.diff(stage.at("rightHand"), 2, axis=0), axis=1).max() / TICK**2


def hurried(action, share):
    """With that share of each phase's least time."""
    stage = Stage(World({"thing": (-1.0, 2.0, 3.0)}), idle=0.0)
    least = [share * phase.least for phase in stage.body.plan(action).phases]
    cue = stage.start(action, delay=0.1)
    cue.times.update(zip(cue.times, np.cumsum([0.1, *least]).tolist(), strict=True))
    stage.run(2.5)
    return stage


@pytest.mark.parametrize(
    "action", [Pointing("thing"), *(Gesture(lexeme, "RIGHT_HAND") for lexeme in LEXEMES)]
)
def test_a_squeezed_movement_gets_smaller_and_no_more_violent(action):
    brisk, squeezed = hurried(action, 1.0), hurried(action, 0.25)
    assert acceleration(squeezed) < 1.5 * acceleration(brisk)
    assert 0.03 < np.ptp(hand_height(squeezed)) < np.ptp(hand_height(brisk))
    assert hand_height(squeezed)[-1] == pytest.approx(hand_height(squeezed)[0], abs=1e-3)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from([None, *LEXEMES]), st.floats(0.02, 1.5)), min_size=2, max_size=4))
def test_users_of_an_arm_may_cut_each_other_off_at_any_phase(turns):
    stage = Stage(World({"thing": (-1.0, 2.0, 3.0)}))
    for lexeme, seconds in turns:
        stage.cues.clear()
        stage.start(Gesture(lexeme, "RIGHT_HAND") if lexeme else Pointing("thing"))
        stage.run(seconds)
    assert acceleration(stage) < (400 if any(lexeme == "HAMMER" for lexeme, _ in turns) else 60)


def test_gestures_that_are_planned_together_take_different_hands():
    body = Stage().body
    assert [body.plan(Gesture(lexeme)).claims for lexeme in ("WAVE", "YOU")] == [{"rightArm"}, {"leftArm"}]


@pytest.mark.parametrize(
    ("action", "lexeme", "hand"),
    [
        (Gesture("dismiss", "LEFT_HAND"), "NEGATION", "LEFT_HAND"),
        (Animation("HandsAtSide_RArm_GestureYou"), "YOU", "RIGHT_HAND"),
        (Animation("LHandOnHip_RArm_GestureOffer"), "CONDUIT", "RIGHT_HAND"),
        (Animation("LHandOnHip_Arms_GestureWhy"), "CONDUIT", "BOTH_HANDS"),
        (Animation("HandsAtSide_LArm_IndicateRight"), "PRESENT", "LEFT_HAND"),
        (Animation("HandsOnHip_RArm_MidBeat_Loop"), "BEAT", "RIGHT_HAND"),
        (Animation("ChrBrad@Idle01_BeatMidBt01"), "BEAT", "BOTH_HANDS"),
        (Animation("ChrHarmony_IdleHandOnHip_MeLeft001"), "SELF", "LEFT_HAND"),
        (Animation("Chair_Me_Small"), "SELF", "RIGHT_HAND"),
        (Animation("wave"), "WAVE", "RIGHT_HAND"),
    ],
)
def test_an_alias_or_a_clip_name_gives_a_gesture_and_a_hand(action, lexeme, hand):
    assert Stage().body.plan(action).action == Gesture(lexeme, hand)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (Gesture("JUGGLE"), "BEAT, BECKON"),
        (Gesture("SHRUGG"), "Did you mean SHRUG?"),
        (Animation("ChrBrad@Backflip01"), "ChrBrad@Backflip01"),
        (Gesture("GRETA_DEICTIC_SELF"), "Did you mean SELF?"),
        (Animation("NoSuchClip"), "NoSuchClip"),
        (Animation(""), "BEAT, BECKON"),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(action, words):
    refusal = Stage().body.plan(action)
    assert refusal.type == Failure.CANNOT_CREATE_BEHAVIOR
    assert words in refusal.message


def stretched(lexeme, point, seconds):
    """With that sync point, and all after it, put off."""
    stage = Stage(idle=0.0)
    times = stage.start(Gesture(lexeme, "RIGHT_HAND")).times
    since = times[point]
    times.update({name: time + seconds for name, time in times.items() if time >= since})
    stage.play()
    return stage, times


def test_a_stroke_with_time_to_spare_waits_and_is_still_brisk():
    (usual, _), (slow, times) = (stretched("CHOP", "stroke", seconds) for seconds in (0, 2))
    stroke = slow.frame(times["stroke"])
    assert slow.speed("rightHand")[stroke - 100 : stroke - 30].max() < 0.05
    assert slow.speed("rightHand")[stroke - 30 : stroke].max() > 0.5 * usual.speed("rightHand").max()


def test_a_longer_wave_has_more_swings():
    stage, times = stretched("WAVE", "strokeEnd", 1.9)
    outward = (
        np.diff(stage.at("rightHand")[stage.frame(times["stroke"]) : stage.frame(times["strokeEnd"]), 0]) < 0
    )
    assert np.count_nonzero(outward[1:] & ~outward[:-1]) >= 7


@pytest.mark.parametrize(("lexeme", "count"), [("ONE", 1), ("TWO", 2), ("THREE", 3), ("FOUR", 4)])
def test_counting_raises_so_many_fingers(lexeme, count):
    stage = Stage()
    stage.until(stage.start(Gesture(lexeme)).times["stroke"])
    rises = [stage.at(f"right{f}Distal")[-1, 1] - stage.at(f"right{f}Proximal")[-1, 1] for f in FINGERS]
    assert [rise > 0.04 for rise in rises] == [finger < count for finger in range(4)]


def test_a_finger_at_the_lips_goes_with_the_head():
    stage = Stage(World({"aside": polar(50, 3, 1.2)}))
    stage.play(Gaze("aside", "HEAD", shift=True))
    stage.until(stage.start(Gesture("HUSH")).times["relax"])
    head = Rotation.from_quat(stage.turns("head")[-1]).inv()
    eyes = (stage.at("leftEye") + stage.at("rightEye"))[-1] / 2
    assert head.apply(stage.at("rightIndexDistal")[-1] - eyes) == pytest.approx((0, -0.07, 0.04), abs=0.05)


def test_clapping_hands_meet_and_never_cross():
    stage = Stage(idle=0.0)
    stage.play(Gesture("CLAP"))
    gaps = [
        stage.at("left" + bone)[:, 0] - stage.at("right" + bone)[:, 0] for bone in ("Hand", "MiddleDistal")
    ]
    assert 0.01 < np.min(gaps) < 0.07  # the mannequin has thick thumbs
