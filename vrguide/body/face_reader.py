"""A site's own `faces.toml`, laid over the standard faces."""

import re
from dataclasses import replace

import numpy as np

from vrguide.body import arkit
from vrguide.body.faces import MOTIONS, Faces, face_of
from vrguide.body.refusals import plain_word
from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.space import Floats

FORMAT = 1
MOST_LEXEMES = 500
_WEIGHT, _DEGREES = 4.0, 45.0  # the largest, either way
_UNIT = re.compile(r"AU_?(\d{1,2})")
_PAIRS = [name.removesuffix("Left") for name in arkit.NAMES if name.endswith("Left")]
_SHAPES = {name.upper(): name for name in (*arkit.NAMES, *MOTIONS)}
_SHAPES |= {(pair + star).upper(): pair + "*" for pair in _PAIRS for star in ("", "*")}


def read_faces(root: Fields, standard: Faces) -> Faces:
    """A lexeme may be made of ARKit shapes, motions, action units, and lexemes that come before it."""
    lexemes, aliases = dict(standard.lexemes), dict(standard.aliases)
    faces = replace(standard, lexemes=lexemes, aliases=aliases)
    table = root.table("lexemes")
    if len(table.names()) > MOST_LEXEMES:
        table.complain("", f"there are more than {MOST_LEXEMES}", "Remove some.")
    for name in table.names()[:MOST_LEXEMES]:
        lexemes[plain_word(name)] = _mixed(table.table(name), faces)
        aliases.pop(plain_word(name), None)
    table = root.table("aliases")
    for name in table.names():
        lexeme = aliases.get(plain_word(name), plain_word(name))
        words = table.get(name, str, "").replace(",", " ").split()
        if lexeme not in lexemes:
            table.complain(name, "there is no such lexeme", suggest(name, lexemes))
        elif taken := sorted(lexemes.keys() & set(map(plain_word, words))):
            table.complain(name, f"{taken[0]} is a lexeme already", "Choose another word.")
        else:
            aliases |= dict.fromkeys(map(plain_word, words), lexeme)
    rest = root.table("rest")
    if "rest" in map(str.lower, root.names()):
        faces = replace(faces, rest=_mixed(rest, faces))
    root.refuse_strangers()
    return faces


def _mixed(parts: Fields, faces: Faces) -> Floats:
    total = np.zeros_like(faces.rest)
    for name in parts.names():
        word = plain_word(name)
        shape, unit = _SHAPES.get(word), _UNIT.fullmatch(word)
        most = _DEGREES if shape in MOTIONS else _WEIGHT
        amount = parts.number(name, 0.0, -most, most)
        if shape:
            total += face_of({shape: amount})
        elif unit and int(unit[1]) in faces.units:
            total += amount * faces.units[int(unit[1])]
        elif (lexeme := faces.lexemes.get(faces.aliases.get(word, word))) is not None:
            total += amount * lexeme
        else:
            known = [*dict.fromkeys(_SHAPES.values()), *(f"AU{n}" for n in faces.units), *faces.lexemes]
            parts.complain(name, "this is no face shape, action unit or earlier lexeme", suggest(name, known))
    return np.clip(total, -_DEGREES, _DEGREES)  # lexemes made of lexemes could grow without bound
