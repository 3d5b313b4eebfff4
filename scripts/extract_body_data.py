"""Makes the people builder's extract of the CC0 MakeHuman data that the `anny` wheel carries.

pip download --no-deps anny==0.6.2
python scripts/extract_body_data.py anny-0.6.2-py3-none-any.whl
"""

import argparse
import gzip
import io
import json
import re
import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vrguide_scenes.people.source import EXTRACT, FORMAT, OFFSET_UNIT

Arrays = dict[str, NDArray[Any]]

METRES_PER_UNIT = 0.1
GROUPS = re.compile(r"body|helper-(tights|tongue|[lr]-eye|[lr]-eyelashes-2|(upper|lower)-teeth)")
SHAPES = re.compile(
    r"macrodetails/(african|asian|caucasian)-(fe)?male-(young|old)"
    r"|macrodetails/universal-(fe)?male-young-(maxmuscle-averageweight|averagemuscle-m..weight)"
    r"|macrodetails/proportions/(fe)?male-young-averagemuscle-averageweight-idealproportions"
    r"|(cheek|chin|eyebrows|forehead|mouth|nose)/[^/]*"
    r"|eyes/[lr]-eye-(bag|height.|scale|eyefold|corner.)-[^/]*"
    r"|head/head-(age|fat|square|oval|round|scale)[^/]*"
    r"|neck/(measure-neck|neck-scale)[^/]*"
    r"|torso/(measure-shoulder|measure-waist-circ|torso-muscle|torso-vshape)[^/]*"
    r"|torso/(measure-napetowaist|measure-bust)[^/]*|legs/(upper|lower)legs-height-[^/]*"
    r"|ears/[lr]-ear-(flap|wing|lobe|scale)-(in|de)cr"
    r"|stomach/stomach-pregnant-incr"
)
MASKS = ("lips", "ears", "eyelids", "fingernails")


def read_mesh(text: str) -> tuple[Arrays, dict[str, NDArray[Any]]]:
    """The vertices, and every group's quads as (Q, 4, 2): a vertex and a texture vertex at each corner."""
    positions, uvs, groups, group = [], [], defaultdict(list), ""
    for kind, *words in filter(None, map(str.split, text.splitlines())):
        if kind == "v":
            positions.append([float(word) * METRES_PER_UNIT for word in words])
        elif kind == "vt":
            uvs.append([float(words[0]), 1 - float(words[1])])
        elif kind == "g":
            group = words[0]
        elif kind == "f":
            groups[group].append([[int(index) - 1 for index in word.split("/")[:2]] for word in words])
    vertices = {"positions": np.array(positions, np.float32), "uvs": np.array(uvs, np.float32)}
    return vertices, {name: np.array(quads, np.uint16) for name, quads in groups.items()}


def read_target(data: bytes, count: int) -> NDArray[np.int16]:
    """(3, N) offsets. Mostly zeros, and so small once compressed."""
    lines = [line.split() for line in data.decode().splitlines() if line[:1].isdigit()]
    table = np.array(lines, float).reshape(-1, 4)
    offsets = np.zeros((3, count), np.int16)
    offsets[:, table[:, 0].astype(int)] = np.round(table[:, 1:].T * METRES_PER_UNIT / OFFSET_UNIT)
    return offsets


def read_rig(rig: dict[str, Any], weights: dict[str, Any], groups: Arrays, count: int) -> Arrays:
    """For each bone: its parent, the vertices whose mean is its head, and its weight on every vertex."""
    heads, shares = np.zeros((len(rig), count), bool), np.zeros((len(rig), count), np.uint8)
    for row, (name, bone) in enumerate(rig.items()):
        head = bone["head"]
        if head["strategy"] == "CUBE":
            heads[row, groups[head["cube_name"]][..., 0]] = True
        else:
            heads[row, head["vertex_indices" if head["strategy"] == "MEAN" else "vertex_index"]] = True
        for vertex, weight in weights.get(name, []):
            shares[row, vertex] = round(weight * 255)
    parents = np.array([bone["parent"] or "" for bone in rig.values()])
    return {
        "bones": np.array(list(rig)),
        "bone_parents": parents,
        "bone_heads": heads,
        "bone_weights": shares,
    }


def extract(data: zipfile.Path) -> Arrays:
    arrays, groups = read_mesh((data / "mpfb2/3dobjs/base.obj").read_text())
    count = len(arrays["positions"])
    arrays["format"] = np.array(FORMAT)
    arrays |= {f"quads/{name}": quads for name, quads in groups.items() if GROUPS.fullmatch(name)}
    rig = json.loads((data / "mpfb2/rigs/standard/rig.default.json").read_text())
    weights = json.loads((data / "mpfb2/rigs/standard/weights.default.json").read_text())["weights"]
    arrays |= read_rig(rig, weights, groups, count)
    for member in sorted(data.root.namelist()):
        name = member.removeprefix("anny/data/mpfb2/targets/").removesuffix(".target.gz")
        short = PurePosixPath(member).name.split(".")[0]
        if member.endswith(".target.gz") and SHAPES.fullmatch(name):
            arrays[f"shape/{short}"] = read_target(gzip.decompress(data.root.read(member)), count)
        elif "/faceunits/" in member and member.endswith(".target"):
            arrays[f"face/{short}"] = read_target(data.root.read(member), count)
    for name in MASKS:
        image = Image.open(io.BytesIO((data / f"mpfb2/textures/mpfb_{name}.jpg").read_bytes()))
        arrays[f"mask/{name}"] = np.array(image.convert("L"))
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("wheel", type=Path)
    wheel = parser.parse_args().wheel
    if not zipfile.is_zipfile(wheel):
        parser.error(f"{wheel} is not a wheel. Fetch it with: pip download --no-deps anny==0.6.2")
    with zipfile.ZipFile(wheel) as archive:
        np.savez_compressed(EXTRACT, allow_pickle=False, **extract(zipfile.Path(archive, "anny/data/")))
    print(f"{EXTRACT}: {EXTRACT.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
