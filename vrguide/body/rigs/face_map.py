"""How our ARKit weights drive the morph targets that a model has."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vrguide.assets.model import Model
from vrguide.body import arkit
from vrguide.body.rigs.armature import endings, split_name, vocabulary
from vrguide.compiled import compiled
from vrguide.space import Floats


@dataclass(frozen=True, slots=True, eq=False)
class FaceMap:
    """For M morph targets, in the order of the model's `morph_names`."""

    morphs_from_shapes: Floats  # (M, 52)
    resting: Floats  # (M,) those that we do not drive keep their weights

    def weights(self, face: Floats) -> Floats:
        morphs = np.empty(len(self.resting), np.float32)
        _drive(self.morphs_from_shapes, self.resting, face, morphs)
        return morphs

    def shows(self, shape: str) -> bool:
        return bool(self.morphs_from_shapes[:, arkit.PLACES[shape]].any())

    @classmethod
    def of(cls, model: Model) -> "FaceMap":
        places = {name: place for place, name in enumerate(model.morph_names)}
        # By each way to read a name, the morphs that make that shape. A VRM's own word comes first.
        shapes: dict[str, dict[int, float]] = {}
        for expression in model.expressions:
            for key in _readings(expression.name, whole=True):
                shapes.setdefault(key, {})[places[expression.morph]] = expression.weight
        stated = set(shapes)
        for name, place in places.items():
            for key in set(_readings(name, whole=False)) - stated:
                shapes.setdefault(key, {})[place] = 1.0

        matrix = np.zeros((len(places), len(arkit.NAMES)))
        for shape, name in enumerate(arkit.NAMES):
            for place, weight in shapes.get(name.lower(), {}).items():
                matrix[place, shape] = weight
        direct, shown = matrix.sum(axis=1), matrix.sum(axis=0)
        for entry in vocabulary()["shapes"]:
            name = next((name for name in entry["names"].split() if name in shapes), "")
            instead = any(other in shapes for other in entry.get("unless", "").split())
            if not instead and not shown @ arkit.weights({next(iter(entry["sum"])): 1.0}):
                for place, weight in shapes.get(name, {}).items():
                    matrix[place] += weight * arkit.weights(entry["sum"]) * (not direct[place])
        resting = np.zeros(len(places))
        for mesh in model.meshes:
            for name, weight in zip(mesh.morph_names, mesh.morph_weights, strict=False):
                resting[places[name]] = weight
        return cls(matrix, resting * ~matrix.any(axis=1))


@compiled
def _drive(morphs_from_shapes: Floats, resting: Floats, face: Floats, morphs: Floats) -> None:
    for morph in range(len(morphs)):
        driven = 0.0
        for shape in range(len(face)):
            driven += morphs_from_shapes[morph, shape] * face[shape]
        morphs[morph] = min(max(driven, 0.0), 1.0) + resting[morph]


def _readings(name: str, *, whole: bool) -> Iterator[str]:
    """`blendShape1.eyeBlink_L` reads as eyeblinkleft. Only one word after a dot may be all that is left."""
    side, words = split_name(name.rpartition(".")[2] if len(name.rpartition(".")[2]) > 1 else name)
    for dropped, ending in enumerate(endings(words)):
        if not dropped or (not whole and dropped < len(words) - 1):
            yield ending + side
    if len(words) > 1 and words[-1] in ("jaw", "mouth") and not whole:
        yield words[-1] + side
