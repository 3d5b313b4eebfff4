"""The 52 ARKit face shapes, in the order in which a body keeps their weights."""

from collections.abc import Mapping

import numpy as np

from vrguide.space import Floats

_SIDES = ("Left", "Right")
_UPPER = (
    "browDown*", "browInnerUp", "browOuterUp*", "cheekPuff", "cheekSquint*", "eyeBlink*", "eyeLookDown*",
    "eyeLookIn*", "eyeLookOut*", "eyeLookUp*", "eyeSquint*", "eyeWide*", "noseSneer*",
)  # fmt: skip
_MOUTH = (
    "jawForward", "jaw*", "jawOpen", "mouthClose", "mouthDimple*", "mouthFrown*", "mouthFunnel", "mouth*",
    "mouthLowerDown*", "mouthPress*", "mouthPucker", "mouthRollLower", "mouthRollUpper", "mouthShrugLower",
    "mouthShrugUpper", "mouthSmile*", "mouthStretch*", "mouthUpperUp*", "tongueOut",
)  # fmt: skip


def _expanded(*patterns: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pattern.replace("*", side) for pattern in patterns for side in _SIDES))


NAMES = _expanded(*_UPPER, *_MOUTH)
PLACES = {name: place for place, name in enumerate(NAMES)}
MIRROR = np.array(  # the place of each shape's twin on the other side
    [PLACES[name.replace(*(_SIDES if name.endswith("Left") else _SIDES[::-1]))] for name in NAMES]
)
MOUTH = slice(len(_expanded(*_UPPER)), None)


def weights(shapes: Mapping[str, float]) -> Floats:
    """A name that ends in `*` stands for its left and its right shape."""
    result = np.zeros(len(NAMES))
    for pattern, weight in shapes.items():
        result[[PLACES[name] for name in _expanded(pattern)]] = weight
    return result
