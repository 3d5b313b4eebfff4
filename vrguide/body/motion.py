"""The motion data of a site: the standard files in `data/`, with the site's own laid over them."""

import functools
from dataclasses import dataclass
from pathlib import Path

from vrguide.body import face_reader
from vrguide.body.faces import Faces, standard_faces
from vrguide.body.posture_reader import read_postures
from vrguide.body.postures import Postures
from vrguide.body.repertoire import FORMAT, Repertoire, read_repertoire, standard_fields, standard_repertoire
from vrguide.site.extras import open_extra
from vrguide.site.problems import Problem, refuse_errors


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    repertoire: Repertoire
    postures: Postures
    faces: Faces


@functools.cache
def standard_postures() -> Postures:
    problems: list[Problem] = []
    postures = read_postures([standard_fields("postures.toml", problems)], standard_repertoire().hands)
    refuse_errors(problems)
    return postures


@functools.cache
def standard_motion() -> Motion:
    return Motion(standard_repertoire(), standard_postures(), standard_faces())


def read_motion(site_file: Path) -> Motion:
    """With the files that lie beside a site's or a stage's file. Raises all of their errors together."""
    standard = standard_motion()
    if not site_file.is_file():  # a stage that was made up has no folder
        return standard
    problems: list[Problem] = []
    repertoire, postures = _arms_and_postures(site_file.parent, problems)
    faces = standard.faces
    if root := open_extra(site_file.parent, "faces.toml", face_reader.FORMAT, problems):
        faces = face_reader.read_faces(root, faces)
    refuse_errors(problems)
    return Motion(repertoire, postures, faces)


def _arms_and_postures(folder: Path, problems: list[Problem]) -> tuple[Repertoire, Postures]:
    found: list[Problem] = []
    gestures, poses = (open_extra(folder, name, FORMAT, found) for name in ("gestures.toml", "postures.toml"))
    repertoire, postures = standard_repertoire(), standard_postures()
    if gestures:
        repertoire = read_repertoire([standard_fields("gestures.toml", found), gestures])
    if gestures or poses:
        files = [standard_fields("postures.toml", found), *filter(None, [poses])]
        postures = read_postures(files, repertoire.hands)
    for file in filter(None, (gestures, poses)):
        file.refuse_strangers()
    problems += dict.fromkeys(found)  # both arms of a pose have the same ones
    return repertoire, postures
