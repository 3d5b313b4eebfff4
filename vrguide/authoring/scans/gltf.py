"""Reads a glTF as a source."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.assets.gltf_reader import read_model
from vrguide.assets.placement import model_from_nodes, posed, rest_posture
from vrguide.authoring.scans.source import Part, Source, moved


def read_gltf(path: Path) -> Source:
    model = read_model(path)
    posture, matrices = rest_posture(model), model_from_nodes(model)
    parts = []
    for place, node in enumerate(model.nodes):
        for primitive in () if node.mesh is None else model.meshes[node.mesh].primitives:
            shaped, skinned = posed(model, place, primitive, posture, matrices)
            parts.append(Part(node, moved(shaped, np.eye(4) if skinned else matrices[place])))
    # A glTF is in metres and Y up by definition, but scanning programs write what they have.
    return Source(parts, 1.0, "y", replace(model, humanoid=(), expressions=()))
