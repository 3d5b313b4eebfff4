import itertools
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from vrguide.assets import bvh
from vrguide.assets.clips import sample_channel, sample_clip, sample_often
from vrguide.assets.model import Channel
from vrguide.assets.placement import model_from_nodes
from vrguide.errors import InputError

ARM = """HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Arm
  {
    OFFSET 1.5 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 2 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 9 0 0 0 0 0 0 0
1.5 9 0 90 0 0 90 0 0
0 9 0 0 0 0 0 0 0
"""
CHANNELS = [axis + kind for kind in ("position", "rotation") for axis in "XYZ"]


def tip(model, time):
    return model_from_nodes(model, sample_clip(model, model.clips[0], time))[-1, :3, 3]


@pytest.mark.parametrize(
    "data",
    [
        ARM.encode(),
        ARM.replace("\n", "\r\n").encode("utf-8-sig"),
        ARM.replace("\n", "\r").encode("utf-16"),
        ARM.replace(".", ",").encode(),
        ARM.replace("\n", " \n\n").replace("  ", "\t").encode(),
        ARM.replace("Arm\n  {", "Arm{").lower().encode(),
        ARM.replace("Frames: 3", "Frames:4").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "arm.bvh").write_bytes(data)
    model = bvh.read_bvh(tmp_path / "arm.bvh")
    assert [node.name.lower() for node in model.nodes] == ["bip01 pelvis", "arm", "arm_end"]
    assert tip(model, 0.0) == pytest.approx((3.5, 9, 0))
    assert tip(model, 0.5) == pytest.approx((-0.5, 10.5, 0))


@given(st.permutations(CHANNELS), st.integers(1, 6), st.lists(st.integers(-360, 360), min_size=6, max_size=6))
def test_channels_may_come_in_any_order_and_number(order, count, values):
    written = dict(zip(order[:count], values, strict=False))
    text = (
        f"ROOT a {{ OFFSET 4 5 6 CHANNELS {count} {' '.join(written)} End Site {{ OFFSET 1 2 3 }} }}\n"
        f"MOTION\nFrames: 1\nFrame Time: .1\n{' '.join(map(str, written.values()))}"
    )
    turn = Rotation.identity()
    for name in (name for name in written if "rotation" in name):
        turn *= Rotation.from_euler(name[0], written[name], degrees=True)
    place = [written.get(name, usual) for name, usual in zip(CHANNELS, (4, 5, 6), strict=False)]
    assert tip(bvh.parse_bvh(text, "a.bvh"), 0.0) == pytest.approx(place + turn.apply([1, 2, 3]), abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MOTION", "", "no MOTION line"),
        ("ROOT", "BOOT", "no ROOT joint"),
        ("1.5 0 0", "1.5 x 0", 'line 8: "x" is no number'),
        ("3 Zrotation", "3 Wrotation", 'line 9: "Wrotation" is no channel'),
        ("CHANNELS 3", "CHANNELS 30", "line 9: a joint cannot have 30"),
        ("}\nMOTION", "MOTION", '"Bip01 Pelvis" lacks its closing brace'),
        ("Arm\n  {", "Arm", "lacks its opening brace"),
        ("Time: 0.5", "Time: 30", "line 18: a frame cannot last 30 s"),
        ("Frames: 3", "Frames: 300", "states 300 frames, but has 3"),
        ("90 0 0 90", "90 0 90", "line 20: the frame has 8 numbers for 9 channels"),
        ("90 0 0 90", "nan 0 0 90", 'line 20: "nan" is no number'),
        ("JOINT Arm", "JOINT a { " * 2000, "more than 1000 joints"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=f"arm.bvh.*{message}"):
        bvh.parse_bvh(ARM.replace(old, new), "arm.bvh")


@given(
    st.integers(0, len(ARM)), st.integers(0, 30), st.sampled_from(["", "{", "}", "1e999", "ROOT ", "\n", "é"])
)
def test_a_damaged_file_is_refused_or_gives_finite_places(at, lost, put):
    with suppress(InputError):
        assert np.isfinite(tip(bvh.parse_bvh(ARM[:at] + put + ARM[at + lost :], "arm.bvh"), 0.3)).all()


@pytest.mark.parametrize(
    ("path", "kind"), list(itertools.product(("rotation", "scale"), ("STEP", "LINEAR", "CUBICSPLINE")))
)
def test_many_times_are_sampled_as_each_one_is(path, kind):
    random, width = np.random.default_rng(0), 4 if path == "rotation" else 3
    values = random.normal(size=(4, 3, width) if kind == "CUBICSPLINE" else (4, width))
    values /= np.linalg.norm(values, axis=-1, keepdims=True)
    channel, times = Channel(0, path, kind, np.array([0.2, 0.5, 0.6, 1.5]), values), np.linspace(0, 2, 41)
    assert sample_often(channel, times) == pytest.approx(
        np.array([sample_channel(channel, t) for t in times])
    )
