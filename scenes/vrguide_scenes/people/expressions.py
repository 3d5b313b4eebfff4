"""The 52 ARKit face shapes, fitted to one head."""

import numpy as np

from vrguide.space import Floats
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people import source
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.patch import neighbour_mean

# Gains in x, y and z. As drawn, "oo" is lost in a beard, "th" stays behind the lip, and the rest are faint.
EMPHASIS = {
    "mouthPucker": np.array([1.55, 1, 1.15]),
    "mouthFunnel": np.array([1.3, 1, 1]),
    "tongueOut": np.array([1, -1.1, 1.55]),
    "browInnerUp": np.full(3, 1.8),
    **{f"noseSneer{side}": np.full(3, 1.5) for side in ("Left", "Right")},
    **{
        f"mouth{lip}{side}": np.full(3, 1.3) for lip in ("UpperUp", "LowerDown") for side in ("Left", "Right")
    },
}
# As drawn, these cut a gash into the cheek, and pull a small mouth as far as a large one.
SMILES = ("mouthSmile", "mouthDimple")
SMILING_MOUTH = 0.031  # the half width that they suit
SOFTENING = 9  # rounds of smoothing


def face_shapes(head: Head) -> list[Floats]:
    """(N, 3) offsets of the base vertices for each of `source.names("face")`."""
    base = head.figure.base
    mean = neighbour_mean(base.triangles[head.regions["head"]], len(base.positions))
    cheeks = smoothstep(0.002, 0.01, head.from_lips(base.positions))
    shapes = []
    for name in source.names("face"):
        shape = source.target("face", name) * head.figure.scale * EMPHASIS.get(name, 1)
        if name.startswith(SMILES):
            for _ in range(SOFTENING):
                shape = mix(shape, mean @ shape, cheeks)
            shape *= min(head.mouth_corner[0] / SMILING_MOUTH, 1)
        shapes.append(shape)
    return shapes
