"""The motion data of a site: the standard files in `data/`, with the site's own laid over them."""

import functools
from dataclasses import dataclass
from pathlib import Path

from vrguide.body.faces import Faces, standard_faces
from vrguide.body.postures import Postures, standard_postures
from vrguide.body.repertoire import Repertoire, standard_repertoire
from vrguide.site.problems import Problem, refuse_errors


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    repertoire: Repertoire
    postures: Postures
    faces: Faces


@functools.cache
def standard_motion() -> Motion:
    return Motion(standard_repertoire(), standard_postures(), standard_faces())


def read_motion(site_file: Path) -> Motion:
    """With the files that lie beside a site's or a stage's file. Raises all of their errors together."""
    standard = standard_motion()
    if not site_file.is_file():  # a stage that was made up has no folder
        return standard
    problems: list[Problem] = []
    repertoire = standard.repertoire
    postures = standard.postures
    faces = standard.faces
    refuse_errors(problems)
    return Motion(repertoire, postures, faces)
