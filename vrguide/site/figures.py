"""What a site or a stage says about its characters' rigs, and about recorded clips."""

import math
import zlib
from dataclasses import dataclass
from pathlib import Path

from vrguide.errors import suggest
from vrguide.files import find_file
from vrguide.site.fields import Fields
from vrguide.site.paths import named_file

CLIP_FOLDER = "clips"
PARTS = ("whole", "upper", "legs", "arms", "left_arm", "right_arm", "head")
SYNC_POINTS = ("ready", "strokeStart", "stroke", "strokeEnd", "relax")
HEIGHTS = (0.5, 5.0)
LONGEST_CLIP = 600.0  # seconds


@dataclass(frozen=True, slots=True)
class Fitting:
    """A model, and how it is made a character."""

    model: str
    bones: tuple[tuple[str, str], ...] = ()  # the name of a joint, by bone
    height: float = 0.0  # 0: as it is

    @property
    def name(self) -> str:
        """Two characters may fit one file differently."""
        if not (self.bones or self.height):
            return self.model
        return f"{self.model}#{zlib.crc32(repr((self.bones, self.height)).encode()):08x}"


@dataclass(frozen=True, slots=True)
class ClipEntry:
    name: str
    file: Path | None  # None: the character's own model
    place: str  # for messages
    animation: str = ""  # in a file that holds several
    part: str = "whole"
    span: tuple[float, float] = (0.0, math.inf)  # the seconds of the file that are played
    points: tuple[tuple[str, float], ...] = ()  # sync points, in seconds of the file
    bones: tuple[tuple[str, str], ...] = ()
    every: bool = False  # the file's other animations are wanted too


def read_fitting(fields: Fields, usual_model: str | None) -> Fitting:
    model = fields.get("model", str, usual_model)
    return Fitting(model, _bones(fields), fields.number("height", 0.0, *HEIGHTS))


def read_clips(root: Fields, folder: Path, *, anywhere: bool = False) -> tuple[ClipEntry, ...]:
    """A stage's files may lie `anywhere`, and a site's only in its folder."""
    table = root.table("clips")
    return tuple(_clip(name, table.table(name), folder, anywhere) for name in table.names())


def _bones(fields: Fields) -> tuple[tuple[str, str], ...]:
    table = fields.table("bones")
    return tuple((bone, table.get(bone, str, "").strip()) for bone in table.names())


def _clip(name: str, fields: Fields, folder: Path, anywhere: bool) -> ClipEntry:
    written = fields.get("file", str, "").strip()
    part = "_".join(fields.get("part", str, PARTS[0]).casefold().split())
    if part not in PARTS:
        fields.complain("part", f'there is no part "{part}"', suggest(part, PARTS))
    first = fields.number("from", 0.0, 0)
    last = fields.number("to", math.inf, first)
    points: list[tuple[str, float]] = []
    for point in SYNC_POINTS:
        time = fields.number(point, -1.0, points[-1][1] if points else first, min(last, 1e5))
        points += [(point, time)] * (time >= 0)
    file = None
    if written:
        file = find_file(folder, written) if anywhere else named_file(fields, "file", folder, written)
    animation = fields.get("animation", str, "").strip()
    return ClipEntry(
        name, file, fields.place(), animation, part, (first, last), tuple(points), _bones(fields)
    )
