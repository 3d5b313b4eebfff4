"""The steps of an import, in order."""

from dataclasses import replace
from pathlib import Path

from vrguide.assets.gltf_reader import read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Node
from vrguide.assets.placement import bounds, drawn_triangles, split_matrix
from vrguide.authoring.scans.job import Imported, Mapping, Options, Progress
from vrguide.space import ORIGIN, as_point
import numpy as np


def convert(source: Path, target: Path, options: Options, progress: Progress) -> Imported:
    model = read_model(source)
    mapping = Mapping(options.unit_m or 1.0, options.up or "y", options.origin or ORIGIN, options.turn_deg)
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = mapping.linear, mapping.to_site(ORIGIN)
    nodes = [replace(n, parent=0 if n.parent is None else n.parent + 1) for n in model.nodes]
    model = replace(model, nodes=(Node("scan", None, *split_matrix(matrix)), *nodes), skins=(), clips=())
    target.write_bytes(write_glb(model))
    low, high = bounds(model)
    count = drawn_triangles(model)
    return Imported(mapping, (as_point(low), as_point(high)), count, count, ())
