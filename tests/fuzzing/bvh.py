"""BVH files, whose clips are then played."""

import numpy as np

from tests.assets.test_bvh import ARM
from tests.fuzzing.changes import NUMBERS, line_changes, replaced
from vrguide.assets.bvh import parse_bvh
from vrguide.assets.clips import clip_duration, sample_clip
from vrguide.assets.placement import model_from_nodes
from vrguide.errors import InputError
from vrguide.files import decode

LONGEST = 3000
WORDS = b"ROOT JOINT End Site OFFSET CHANNELS MOTION Frames: Frame Time: { } Xposition Yrotation".split()
JOINT = b"JOINT Hand { OFFSET 0 1 0 CHANNELS 0 }\n"


def seeds(_):
    return [ARM.encode(), ARM.encode("utf-16"), ARM.replace(".", ",").replace("\n", "\r\n").encode()]


def changed(data, chance):
    choices = [(rb"-?[\d.]+", chance.choice(NUMBERS)), (rb"\S+", chance.choice(WORDS)), (rb"(?=\})", JOINT)]
    return replaced(data, chance, choices + line_changes(data, chance))


def exercise(data, _):
    try:
        model = parse_bvh(decode(data), "clip.bvh")
    except InputError:
        return
    (clip,) = model.clips
    assert np.isfinite(model_from_nodes(model, sample_clip(model, clip, clip_duration(clip) * 0.4))).all()
