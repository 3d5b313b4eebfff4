"""The commands on a small site of our own, which shows that none of them knows the sample site."""

import json
import subprocess
import sys
import wave

import av
import numpy as np
import pytest
from PIL import Image
from scipy.signal import correlate

from tests.app.command import read_lines, vrguide
from tests.bml.stage import block
from tests.nav.yard import box, yard
from tests.site.samples import yard_site
from vrguide.app.loading import find_site
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Material
from vrguide.site.survey import Georeference
from vrguide_calibration.profiles import save_georeference


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return yard_site(tmp_path_factory.mktemp("commands"))


def test_help_loads_no_heavy_library():
    code = "import sys, vrguide.cli.commands; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "OpenGL", "xr", "glfw", "numba", "av"} & set(loaded)
    assert "rehearse" in vrguide("--help").stdout


def test_a_visit_in_a_window_imports_none_of_what_only_fills_the_cache():
    code = "import sys, vrguide.app.live, vrguide.app.hosting, vrguide.render.renderer; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"cv2", "rich.progress", "scipy.spatial", "av"} & set(loaded.split())


def test_a_rehearsal_reports_as_json_and_traces_every_tick(site, tmp_path):
    result = json.loads(
        vrguide("rehearse", site, "--tour", "LEVEL", "--json", "--trace", tmp_path / "t").stdout
    )
    assert (result["presented"], result["missed"], result["problems"]) == (["pump", "garden"], [], [])
    header, *rows = read_lines(tmp_path / "t")
    frames = [row for row in rows if "actors" in row]
    assert header == {"format": "vrguide-trace", "version": 1}
    assert [row["t"] for row in rows] == sorted(row["t"] for row in rows)
    assert [frame["t"] for frame in frames] == pytest.approx(np.arange(len(frames)) / 60, abs=1e-5)
    assert frames[-1]["t"] == pytest.approx(result["seconds"], abs=0.01)
    assert frames[0]["ego"]["position"] == pytest.approx([-10, 1.62, 10], abs=0.01)
    assert len(frames[0]["actors"]["guide"]["joints"]["hips"]) == 7
    assert any(frame["actors"]["guide"]["face"].get("jawOpen", 0) > 0.1 for frame in frames)


def test_check_and_rehearse_find_a_stop_that_a_wheelchair_cannot_reach(tmp_path):
    site = yard_site(tmp_path, ("site.toml", '["pump", "garden"]', '["pump", "wall"]'))
    checked = json.loads(vrguide("check", site, "--json", status=1).stdout)
    assert [problem["message"].partition(".")[0] for problem in checked["problems"]] == [
        'there is no step-free way to "wall"'
    ]
    assert checked["features"][1]["position"] == [7, 1, 9]
    assert json.loads(vrguide("rehearse", site, "--tour", "level", "--json", status=1).stdout)["missed"] == [
        "wall"
    ]


def test_perform_prints_feedback_and_plays_on_after_a_refused_block(site, tmp_path):
    (tmp_path / "broken.xml").write_text(block("<head>", "broken"))
    (tmp_path / "me@2.xml").write_text(
        block('<pointing id="p" target="wall_l2"/>', characterId="anyone"), encoding="utf-16"
    )
    done = vrguide(
        "perform", "broken.xml", "me@2.xml@1,5", "--site", site, "--actor", "guide", status=1, folder=tmp_path
    )
    assert 'id="broken" type="PARSING_FAILURE">broken.xml line 1' in done.stdout.splitlines()[0]
    assert 'vgs:refused="true"' in done.stdout.splitlines()[0]
    assert 'id="b:start" characterId="guide" globalTime="1.5"' in done.stdout
    assert 'id="b:end"' in done.stdout.splitlines()[-1]


def test_perform_films_a_stage(site, tmp_path):
    stage = {"characters": {"cook": {"position": [0, 0, 0], "model": str(site / "mannequin.glb")}}}
    (tmp_path / "stage.json").write_text(json.dumps(stage))
    (tmp_path / "wave.xml").write_text(block('<gesture id="g" lexeme="WAVE" start="0" end="2"/>'))
    vrguide(
        "perform",
        "wave.xml",
        "--stage",
        "stage.json",
        "--video",
        "wave.mp4",
        "--size",
        "96x72",
        folder=tmp_path,
    )
    with av.open(tmp_path / "wave.mp4") as video:
        assert len(list(video.decode(video=0))) == pytest.approx(60, abs=1)


@pytest.mark.parametrize(("facing", "nearer_ear"), [("[0, 0, 1]", 0), ("[0, 0, -1]", 1)])
def test_in_a_recording_the_guide_is_louder_and_earlier_in_the_nearer_ear(tmp_path, facing, nearer_ear):
    site = yard_site(
        tmp_path, ("site.toml", "facing = [1, 0, 0]", f"facing = {facing}")
    )  # he stands east of her
    vrguide("record", site, "--visitor", "stands", "--out", tmp_path / "ears.wav", "--seconds", 3)
    with wave.open(str(tmp_path / "ears.wav")) as file:
        rate, ears = (
            file.getframerate(),
            np.frombuffer(file.readframes(-1), np.int16).reshape(-1, 2).T.astype(float),
        )
    near, far = ears[nearer_ear], ears[1 - nearer_ear]
    assert len(near) == 3 * rate
    assert 20 * np.log10(near.std() / far.std()) > 3
    assert 0.0004 < (correlate(far, near).argmax() - (len(near) - 1)) / rate < 0.0011


def test_a_stereo_picture_has_the_parallax_of_two_eyes(tmp_path):
    site = yard_site(tmp_path)
    post = box((-8, 0, 10.3), (-7.95, 3, 10.4), Material(colour=(1, 0, 1, 1), unlit=True))  # 2 m ahead of her
    (site / "yard.glb").write_bytes(write_glb(yard(post)))
    vrguide(
        "record", site, "--out", tmp_path / "eyes.png", "--stereo", "--size", "640x320", "--detail", "medium"
    )
    picture = np.asarray(Image.open(tmp_path / "eyes.png"), int)
    left, right = (np.nonzero(eye)[1].mean() for eye in np.hsplit(picture[..., 0] - picture[..., 1] > 150, 2))
    assert left - right == pytest.approx(0.063 / 2 * 160 / np.tan(np.radians(55 / 2)), abs=1)


def test_with_no_display_the_tour_becomes_a_preview_with_sound(site, tmp_path):
    done = vrguide(site, "--seconds", 2, "--detail", "low", folder=tmp_path)
    assert "No headset" in done.stderr
    assert "No window" in done.stderr
    with av.open(done.stdout.strip()) as video:
        sound = np.concatenate([frame.to_ndarray() for frame in video.decode(audio=0)], axis=1)
        assert video.streams.video[0].frames == 40
    assert np.abs(sound).max() > 0.05


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run nowhere", "nowhere: there is no such site"),
        ("chekc {site}", 'Did you mean "check"?'),
        ("run . --mode desktop", "holds no site.toml"),
        ("rehearse {site} --tour levle", 'Did you mean "level"?'),
        ("rehearse {site} --language de", "Use one of: en."),
        ("rehearse {site} --seconds nan", "no number of seconds"),
        ("rehearse {site} --trace missing/t.jsonl", "missing/t.jsonl: cannot be written"),
        ("record {site} --out film.avi", ".mp4, .wav or .png"),
        ("record {site} --out film.mp4 --size big", "1280x720"),
        ("perform absent.xml", "absent.xml: there is no such file"),
        pytest.param(f"perform {'x' * 5000}", "name too long", id="long name"),
        ("perform absent.xml@-1", "is no time"),
        ("view {site}/texts.csv", "texts.csv"),
        ("run {site} --mode desktop", "display"),
    ],
)
def test_bad_input_gets_one_clear_message_and_leaves_no_file(site, tmp_path, arguments, message):
    done = vrguide(*(word.format(site=site) for word in arguments.split()), status=2, folder=tmp_path)
    assert message in done.stderr.splitlines()[-1]
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])


def test_a_broken_model_and_a_missing_one_are_reported_together(tmp_path):
    site = yard_site(tmp_path)
    (site / "yard.glb").write_bytes((site / "yard.glb").read_bytes()[:300])
    (site / "mannequin.glb").unlink()
    first, second = vrguide("rehearse", site, status=2).stderr.splitlines()
    assert ("mannequin.glb" in first, "yard.glb" in second) == (True, True)


def test_a_missing_opengl_driver_is_one_message(site, tmp_path):
    no_driver = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    done = vrguide("record", site, "--out", tmp_path / "picture.png", status=2, **no_driver)
    assert ["OpenGL" in line for line in done.stderr.splitlines()] == [True]


def test_check_warns_of_a_zone_through_a_wall_and_of_a_guide_point_out_of_earshot(tmp_path):
    site = yard_site(tmp_path, ("site.toml", "[-7, 0, -7], inner = 2.0", "[-7, 0, -2], inner = 3.8"))
    warnings = json.loads(vrguide("check", site, "--json").stdout)["problems"]
    assert [warning["where"].rpartition(" ")[2] for warning in warnings] == ["garden_g1", "garden_a1"]


def test_a_site_that_calibration_tied_to_the_map_is_checked_for_use_on_site(tmp_path):
    site = yard_site(tmp_path)
    save_georeference(find_site(str(site))[0], Georeference(10.357, 63.42))
    warnings = json.loads(vrguide("check", site, "--json").stdout)["problems"]
    assert [warning["where"].rpartition(" ")[2] for warning in warnings] == ["periods", "wall"]
