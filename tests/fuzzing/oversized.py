"""Inputs far beyond the limits of docs/limits.md. Run, it reads each in a child with a cap on memory and CPU.

`python -m tests.fuzzing.oversized [WORD...]` prints a JSON line for each case whose name has one.
"""

import io
import json
import os
import resource
import struct
import sys
import tempfile
import zipfile
import zlib
from base64 import b64encode
from pathlib import Path

from vrguide.assets.bvh import read_bvh
from vrguide.assets.gltf_reader import read_model
from vrguide.authoring.stops.reading import read_stops
from vrguide.bml.readers.files import read_file
from vrguide.body.motion import read_motion
from vrguide.errors import InputError
from vrguide.site.reader import read_site
from vrguide.site.stage import read_stage
from vrguide_devices.sensors.logs import read_log

MOST_MEMORY = 2**30
MOST_CPU_SECONDS = 10
YARD = Path(__file__).parents[1] / "site/yard"
SITE = (YARD / "site.toml").read_text(encoding="utf-8")
FEATURE = "[[features]]\nid = 'f#'\nactivation.position = [0,0,0]\nguide = [0,0,0]\nlocation = [0,0,0]\n"
OBJECT = "[[objects]]\nid = 'o#'\nmodel = 'builtin:cup'\nposition = [0, 0, 0]\n"
BONE = "ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation "
MOTION = "}\nMOTION\nFrames: 1\nFrame Time: 0.01\n"


def many(text, count):
    """Each # becomes the copy's number."""
    return "".join(text.replace("#", str(number)) for number in range(count))


def chain(length, branches):
    """A life of behaviours, each of which does the next so many times."""
    links = "".join(f"b{n}.do = {[f'b{n + 1}'] * branches}\n" for n in range(length))
    return f"format = 1\nlives.guide.do = ['b0']\n[behaviours]\n{links}b{length}.wait = 1"


def gltf(**fields):
    return json.dumps({"asset": {"version": "2.0"}} | fields)


def blank_mesh(vertices, primitives=1, **fields):
    """An accessor with no data is all zeros, so a few bytes can ask for any amount."""
    accessors = [{"type": "VEC3", "componentType": 5126, "count": vertices}]
    mesh = {"primitives": [{"attributes": {"POSITION": 0}}] * primitives}
    return gltf(accessors=accessors, meshes=[mesh], **{"nodes": [{"mesh": 0}]} | fields)


def blank_animation(channels):
    keys = [{"type": kind, "componentType": 5126, "count": 10**7} for kind in ("SCALAR", "VEC3")]
    channel = {"sampler": 0, "target": {"node": 0, "path": "scale"}}
    clip = {"samplers": [{"input": 0, "output": 1}], "channels": [channel] * channels}
    return gltf(accessors=keys, nodes=[{}], animations=[clip])


def textured(width, height, copies=1):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0))
    png = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"")) + chunk(b"IEND", b"")
    return gltf(
        images=[{"uri": f"data:;base64,{b64encode(png).decode()}"}] * copies,
        textures=[{"source": number} for number in range(copies)],
        materials=[{"normalTexture": {"index": number}} for number in range(copies)],
    )


def swelling_workbook():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.filelist[0].file_size = 2**31 - 1
    return file.getvalue()


# By file: the name of a case, words of its refusal, and the content. A number is that many zero bytes.
CASES = {
    "model.gltf": [
        ("bytes", "larger than 2 GiB", lambda: 2**31 + 1),
        ("elements", "the limit is 60,000,000", lambda: blank_mesh(10**9)),
        ("decoded meshes", "more than 4 GiB", lambda: blank_mesh(30_000_000, 100)),
        ("decoded animations", "more than 4 GiB", lambda: blank_animation(100)),
        ("decoded textures", "more than 4 GiB", lambda: textured(8192, 8192, 100)),
        ("memory", "too little memory", lambda: blank_mesh(60_000_000)),
        ("triangles", "the limit is 20,000,000", lambda: blank_mesh(60_000_000, 2)),
        ("instances", "the limit is 20,000,000", lambda: blank_mesh(300_000, nodes=[{"mesh": 0}] * 1000)),
        ("nodes", "the limit is 1,000,000", lambda: gltf(nodes=[{}] * 1_000_001)),
        ("nesting", "not glTF", lambda: "[" * 10**6),
        ("texture's side", "too large", lambda: textured(16385, 1)),
        ("texture's area", "too large", lambda: textured(16384, 16384)),
    ],
    "clip.bvh": [
        ("bytes", "larger than 64 MB", lambda: 10**10),
        ("joints", "more than 1000 joints", lambda: BONE + "JOINT a { " * 10**5 + MOTION),
        ("hierarchy", "first 4 MB", lambda: "a " * 30_000_000 + BONE + MOTION),
        ("frames", "more than 500,000 lines", lambda: BONE + MOTION + "0\n" * 30_000_000),
        ("numbers", "numbers for 1 channels", lambda: BONE + MOTION + "10 " * 20_000_000),
        ("spaces", "MOTION lacks", lambda: BONE + "}\nMOTION\nFrames" + " " * 10**6 + "1"),
    ],
    "sensors.log": [("bytes", "larger than 50 MB", lambda: 10**10)],
    "site.toml": [
        ("bytes", "larger than 2 MB", lambda: 10**10),
        ("nesting", "nested too deeply", lambda: "a = " + "[" * 10**6),
        ("dots", "nested too deeply", lambda: "a." * 500_000 + "a = 1"),
        ("features", "1 to 200", lambda: SITE + many(FEATURE, 1000)),
        ("entries", "more than 10,000", lambda: "format = 1\nfeatures = [" + "{}," * 100_000 + "]"),
        ("characters", "more than 200", lambda: SITE + many("[characters.c#]\n", 2000)),
        ("props", "more than 200", lambda: SITE + many("[props.p#]\n", 2000)),
        ("objects", "more than 500", lambda: SITE + many(OBJECT, 2000)),
        (
            "lights",
            "more than 200",
            lambda: SITE + many("[[lights]]\nid = 'l#'\nposition = [0, 0, 0]\n", 2000),
        ),
        ("markers", "more than 500 problems", lambda: SITE + "[[markers]]\n" * 2000),
        (
            "evidence",
            "more than 96",
            lambda: SITE + many("[[evidence]]\nid = 'e#'\nkind = 'conjecture'\n", 2000),
        ),
        ("sounds", "more than 100", lambda: SITE + many("[sounds.s#]\n", 2000)),
        ("distance", "within 100 km", lambda: SITE.replace("[-10, 0, 10]", "[1e9, 0, 0]")),
        ("strangers", "more than 500 problems", lambda: many("settin# = 1\n", 9000) + SITE),
        (
            "stops",
            "no feature",
            lambda: f"{SITE}{many(FEATURE, 190)}[tours.a]\nfeatures = [" + many("'f#x',", 9000) + "]",
        ),
        (
            "languages",
            "more than 10,000",
            lambda: SITE.replace('["en"]', "[" + many("'l#',", 20_000) + "]") + many(FEATURE, 190),
        ),
    ],
    "life.toml": [
        ("nodes", "more than 10000", lambda: chain(28, branches=2)),
        ("depth", "30 deep", lambda: chain(1000, branches=1)),
        ("textures", "more than 50", lambda: "format = 1\n" + many("[textures.t#]\n", 2000)),
    ],
    "nonverbal.toml": [("rules", "more than 1000", lambda: "format = 1\n" + many("[rules.r#]\n", 2000))],
    "gestures.toml": [("gestures", "more than 200", lambda: "format = 1\n" + many("[gestures.g#]\n", 2000))],
    "texts.csv": [
        ("bytes", "larger than 20 MB", lambda: 10**10),
        ("unpacked", "more than 200 MB", swelling_workbook),
        ("rows", "more than 20000 rows", lambda: "id,text_en\n" + "a,b\n" * 400_000),
        ("columns", "more than 1000 columns", lambda: "id," + many("c#,", 200_000)),
        ("cells", "more than 1000 columns", lambda: "id,text_en\n" + "ab," * 1_000_000),
        ("text", "more than 20000 characters", lambda: "id,text_en\npump," + "A b. " * 25_000),
        ("labels", "more than 400 labels", lambda: "id,text_en\npump," + "[conjecture] A. " * 1000),
    ],
    "questions.csv": [
        (
            "rows",
            "more than 2000 questions",
            lambda: "feature,question_en,answer_en\n" + "pump,A?,B.\n" * 3000,
        ),
        (
            "cell",
            "more than 2000 characters",
            lambda: "feature,question_en,answer_en\npump,A?," + "B. " * 40_000,
        ),
    ],
    "stage.json": [
        ("characters", "1 to 200", lambda: json.dumps({"characters": {f"c{n}": {} for n in range(2000)}}))
    ],
    "stops.gpx": [
        ("bytes", "larger than 50 MB", lambda: 10**10),
        (
            "places",
            "more than 2000 places",
            lambda: "<gpx>" + '<wpt lat="1" lon="1"/>' * 2_000_000 + "</gpx>",
        ),
        ("route", "more than 2000 places", lambda: "<gpx><rte>" + '<rtept lat="1" lon="1"/>' * 200_000),
    ],
    "stops.geojson": [
        (
            "places",
            "more than 2000 places",
            lambda: '{"features":[' + '{"type":"Feature"},' * 2_000_000 + "{}]}",
        ),
    ],
    "block.xml": [
        ("bytes", "16 MB", lambda: 10**10),
        ("nesting", "64 deep", lambda: "<bml>" + "<a>" * 10**4),
        ("speech", "5000 characters", lambda: "<bml><speech>" + "a " * 4_000_000 + "</speech></bml>"),
    ],
}
READERS = {
    "gestures.toml": read_motion,
    ".gltf": read_model,
    ".bvh": read_bvh,
    ".log": read_log,
    ".json": lambda path: read_stage(path, "builtin:warrior"),
    ".gpx": read_stops,
    ".geojson": read_stops,
    ".xml": lambda path: read_file(path).warnings,
}


def write(path, content):
    with path.open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(content.encode() if isinstance(content, str) else content)


def answer(path):
    """What the user is told."""
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    read = READERS.get(path.name) or READERS.get(path.suffix, lambda _: read_site(path.parent))
    try:
        return str(read(path))[:20_000]
    except InputError as error:
        return str(error)


def attempt(file, name, words, content):
    with tempfile.TemporaryDirectory() as folder:
        for each in YARD.iterdir():
            write(Path(folder, each.name), each.read_bytes())
        write(path := Path(folder, file), content())
        if (child := os.fork()) == 0:
            try:
                write(Path(folder, "said"), answer(path))
            except BaseException as error:
                write(Path(folder, "said"), f"crashed: {type(error).__name__}")
            os._exit(0)
        usage = os.wait4(child, 0)[2]
        said = Path(folder, "said").read_text(encoding="utf-8") if Path(folder, "said").exists() else "killed"
    seconds = round(usage.ru_utime + usage.ru_stime, 2)
    row = {
        "case": f"{file}: {name}",
        "refused": words in said,
        "cpu_s": seconds,
        "mb": usage.ru_maxrss // 1024,
    }
    return row | {"said": said.replace(folder, "")[:150]}


if __name__ == "__main__":
    for file, cases in CASES.items():
        for case in cases:
            if len(sys.argv) < 2 or any(word in f"{file}: {case[0]}" for word in sys.argv[1:]):
                print(json.dumps(attempt(file, *case)), flush=True)
