"""The public Python API, through the names that `vrguide` exports."""

import json
import math
import subprocess
import sys
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

import vrguide
from tests.app.command import read_lines
from tests.app.command import vrguide as command
from tests.site.samples import yard_site
from tests.support.manual import examples
from tests.support.program import environment
from vrguide import InputError, Stage
from vrguide.space import rotate

SPEAKS = """<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b">
  <speech id="s"><text>Mind the <sync id="m"/>step.</text></speech><head id="h" lexeme="NOD" stroke="s:m"/>
</bml>"""


@pytest.fixture(scope="module")
def shared_stage():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VRGUIDE_VOICE", "espeak")
        with Stage(targets={"vase": np.array([-1, 1.2, 2], np.float32)}) as stage:
            yield stage


@pytest.fixture
def stage(shared_stage):
    shared_stage.reset()
    return shared_stage


def python(code, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments],
        input=code,
        capture_output=True,
        text=True,
        env=environment(VRGUIDE_VOICE="espeak"),
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    return done.stdout


def test_the_public_names_are_these():
    assert dir(vrguide) == ["CharacterPose", "Feedback", "InputError", "PropPose", "Stage", "__version__"]
    assert " ".join(name for name in dir(Stage) if name[0] != "_") == (
        "characters close from_file from_site idle interrupt move_visitor pose props "
        "reset run send send_file step time"
    )


def test_importing_the_package_loads_nothing():
    assert not {"numpy", "lxml", "vrguide.api"} & set(
        python("import sys, vrguide; print(*sys.modules)").split()
    )


def test_the_manuals_example_runs_as_a_bare_script_without_opengl(tmp_path):
    afterwards = "import sys; assert not {'OpenGL', 'glfw', 'xr'} & set(sys.modules)"
    (tmp_path / "example.py").write_text(examples("docs/control.md", "python")[0] + afterwards)
    printed = python("", tmp_path / "example.py")
    assert (float(printed.split()[0]) > 0, "warning" in printed, "smith" in printed) == (True, False, True)


def test_a_stage_that_is_never_closed_works_at_the_prompt(tmp_path):
    line = f"<bml id='b'><speech>Take {tmp_path.stat().st_mtime_ns % 9973}.</speech></bml>"  # so not cached
    code = f'import vrguide\nstage = vrguide.Stage()\nstage.send("{line}")\nstage.run()[-1].id\n'
    assert python(code, "-i").split() == ["['b']", "'b:end'"]


def test_speech_takes_no_time_to_make_and_feedback_is_given_once(stage):
    stage.step(0.25)
    assert stage.send(SPEAKS) == ["b"]
    feedback = {item.id: item for item in stage.run()}
    assert feedback["b:start"].time == 0.25
    assert feedback["b:h:stroke"].time == pytest.approx(feedback["b:s:m"].time)
    assert (feedback["b:s:m"].kind, feedback["b:s:m"].actor) == ("syncPointProgress", "guide")
    assert (stage.idle, stage.step()) == (True, [])
    with pytest.raises(FrozenInstanceError):
        feedback["b:end"].time = 0


def test_the_size_of_the_steps_changes_nothing(stage):
    def played(steps):
        stage.reset()
        stage.send(SPEAKS)
        stage.send('<bml composition="APPEND"><speech>Now look.</speech><gaze target="vase"/></bml>')
        return [item for _ in range(steps) for item in stage.step(2 / steps)], stage.pose("guide")

    assert played(1) == played(120) == played(200)
    assert stage.time == pytest.approx(2)


def test_poses_and_feedback_are_those_of_the_trace(stage, tmp_path):
    (tmp_path / "b.xml").write_text(SPEAKS, encoding="utf-16")
    command("perform", "b.xml", "--trace", "trace", "--seconds", 0.6, folder=tmp_path)
    rows = [row for row in read_lines(tmp_path / "trace")[1:] if row["t"] <= 0.5]
    stage.send_file(tmp_path / "b.xml")
    assert [item.id for item in stage.step(0.5)] == [row["id"] for row in rows if "event" in row]
    pose, traced = stage.pose("guide"), rows[-1]["actors"]["guide"]
    assert pose.joints.keys() == traced["joints"].keys()
    assert pose.joints["head"] == pytest.approx(traced["joints"]["head"], abs=0.01)
    assert pose.face["jawOpen"] == pytest.approx(traced["face"]["jawOpen"], abs=0.01)


def test_a_gaze_follows_the_visitor(stage):
    stage.send('<bml><gazeShift target="ego"/></bml>')
    stage.move_visitor((2, 0, 1), facing=(-1, 0, 0), eye_height=1.1)
    stage.step(3)
    eye = stage.pose("guide").joints["leftEye"]
    towards = np.subtract((2, 1.1, 1), eye[:3])
    assert np.dot(rotate(eye[3:], (0, 0, 1)), towards) / np.linalg.norm(towards) > math.cos(math.radians(5))


def test_run_stops_at_its_limit_and_interrupt_ends_a_block(stage):
    blocks = stage.send('<bml characterId="anyone"><wait duration="100"/></bml>', actor="guide")
    stage.run(limit=1)
    assert (stage.time, stage.idle) == (1, False)
    stage.interrupt(*blocks)
    assert [(item.time, item.details) for item in stage.step(0)][-1] == (1, {"interrupted": True})


def test_bad_bml_is_feedback(stage):
    assert stage.send("<bml><head></bml>") == []
    assert [item.details["type"] for item in stage.run()] == ["PARSING_FAILURE"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda stage: stage.step(math.nan), "seconds"),
        (lambda stage: stage.run(-1), "seconds"),
        (lambda stage: stage.pose("giude"), 'Did you mean "guide"'),
        (lambda stage: stage.move_visitor((0, math.inf, 0)), "x, y and z"),
        (lambda stage: stage.send_file("absent.xml"), "no such file"),
        (lambda _: Stage({"guide": {"position": (0, 0)}}), "characters.guide.position"),
        (lambda _: Stage(targets={"vase": object()}), "as in a stage file"),
        (lambda _: Stage(language="klingon"), "no language code"),
        (lambda _: Stage(seed=-1), "seed"),
        (lambda _: Stage.from_site("nowhere"), "no such site"),
    ],
)
def test_a_bad_argument_names_its_cause(stage, mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(stage)


def test_a_stage_comes_from_a_site_or_a_file_and_is_of_no_use_once_closed(tmp_path):
    site = yard_site(tmp_path)
    with Stage.from_site(site) as stage:
        stage.send('<bml><pointing target="pump"/></bml>')
        assert "warningFeedback" not in {item.kind for item in stage.run()}
    with pytest.raises(ValueError, match="closed"):
        stage.step()
    cook = {"position": [3, 0, 4], "model": "mannequin.glb"}
    (site / "stage.json").write_text(json.dumps({"characters": {"cook": cook}}))
    with Stage.from_file(site / "stage.json", language="nb") as stage:
        assert stage.characters == ("cook",)
        assert stage.pose("cook").joints["hips"][:3:2] == pytest.approx((3, 4), abs=0.1)
