"""Reads a model of any known format."""

from pathlib import Path

import numpy as np

from vrguide.assets.gltf_json import LARGEST_NUMBER
from vrguide.authoring.scans.assimp import read_with_assimp
from vrguide.authoring.scans.gltf import read_gltf
from vrguide.authoring.scans.job import SUFFIXES
from vrguide.authoring.scans.ply import read_ply
from vrguide.authoring.scans.source import Source, only, point_cloud
from vrguide.errors import InputError

_POINT_CLOUDS = (".las", ".laz", ".e57", ".xyz", ".pts", ".ptx", ".pcd", ".splat", ".spz")


def read_source(path: Path, scratch: Path) -> Source:
    """It has triangles, and all their coordinates are numbers."""
    suffix = path.suffix.lower()
    if suffix in _POINT_CLOUDS:
        raise point_cloud(path)
    if suffix not in SUFFIXES:
        remedy = "Unpack it first." if suffix == ".zip" else f"Give one of: {', '.join(SUFFIXES)}."
        raise InputError(path, "this is not a kind of model that can be imported", remedy)
    with np.errstate(all="ignore"):
        if suffix in (".glb", ".gltf"):
            source = read_gltf(path)
        else:
            source = read_ply(path) if suffix == ".ply" else read_with_assimp(path, scratch)
    primitives = [part.primitive for part in source.parts]
    sound = [np.abs(p.positions).max(axis=1)[p.triangles].max(axis=1) <= LARGEST_NUMBER for p in primitives]
    wanted = np.concatenate([np.zeros(0, bool), *sound])
    if not wanted.any():
        raise point_cloud(path)
    if not wanted.all():
        source.notes.append(f"Triangles with impossible coordinates were left out: {(~wanted).sum():,}.")
    source.parts = only(source.parts, wanted)
    return source
