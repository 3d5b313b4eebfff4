"""A TOML file cut at its headers, so that a change to one table cannot disturb another."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import tomlkit

Keys = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[\[\]]''', re.DOTALL
)


@dataclass(slots=True)
class Section:
    path: Keys  # with its index, for one of a list of tables; empty for the top of the file
    lead: str  # the empty lines before it, and the comments that stand right above it
    header: str
    body: str

    def is_under(self, path: Keys) -> bool:
        return self.path[: len(path)] == path


def split(text: str) -> list[Section]:
    """`text` is valid TOML and ends with a line end."""
    sections, start = [Section((), "", "", "")], 0
    counts: dict[Keys, int] = {}
    for begin, end in _headers(text):
        sections[-1].body, lead = _part_lead(text[start:begin])
        names, listed = _names(text[begin:end])
        path: Keys = ()
        for depth, name in enumerate(names, 1):
            path += (name,)
            if listed and depth == len(names):
                counts[path] = counts.get(path, -1) + 1
            if path in counts:
                path += (counts[path],)
        sections.append(Section(path, lead, text[begin:end], ""))
        start = end
    sections[-1].body = text[start:]
    return sections


def joined(sections: list[Section]) -> str:
    return "".join(section.lead + section.header + section.body for section in sections)


def header(path: Keys) -> str:
    names = ".".join(tomlkit.key(name).as_string() for name in path if isinstance(name, str))
    return f"[[{names}]]\n" if isinstance(path[-1], int) else f"[{names}]\n"


def _headers(text: str) -> Iterator[tuple[int, int]]:
    depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] == "[" and depth == 0:
            begin = text.rfind("\n", 0, token.start()) + 1
            if not text[begin : token.start()].strip():
                yield begin, text.index("\n", token.start()) + 1
        depth += {"[": 1, "]": -1}.get(token[0], 0)


def _part_lead(text: str) -> tuple[str, str]:
    lines = text.split("\n")[:-1]
    cut = len(lines)
    while cut and lines[cut - 1].lstrip().startswith("#") and not lines[cut - 1].endswith(('"""', "'''")):
        cut -= 1
    while cut and not lines[cut - 1].strip():
        cut -= 1
    body = "".join(f"{line}\n" for line in lines[:cut])
    return body, text[len(body) :]


@lru_cache(maxsize=1024)
def _names(line: str) -> tuple[tuple[str, ...], bool]:
    """The parts of a header's name, and whether it is one of a list."""
    names, inside = [], tomllib.loads(line)
    while isinstance(inside, dict) and inside:
        name, inside = next(iter(inside.items()))
        names.append(name)
    return tuple(names), isinstance(inside, list)
