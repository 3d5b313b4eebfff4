"""Reads behaviour trees and their conditions, and checks every name in them."""

import re
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Any

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.site.life.life import Condition, Node, below

DEEPEST, MOST_NODES = 30, 10_000  # of one tree, with its named behaviours written out
LONGEST = 3600.0  # seconds
_MOST_TIMES = 50
_GROUPS = ("sequence", "parallel", "select", "pick")
# Each action, with the sort of name that it takes, and the key and sort of its second name.
ACTIONS = {
    "go_to": ("place", "facing", "target"),
    "look": ("target", "", ""),
    "gesture": ("", "target", "target"),
    "head": ("", "", ""),
    "face": ("", "", ""),
    "say": ("row", "", ""),
    "grasp": ("prop", "", ""),
    "put_down": ("prop", "target", "target"),
    "sound": ("", "at", "target"),
    "texture": ("texture", "of", "wearer"),
    "camera": ("camera", "", ""),
    "create": ("character", "", ""),
    "event": ("", "", ""),
}
BODILESS = (*_GROUPS, "do", "wait", "sound", "texture", "camera", "create", "event")
_MANNERS = {"go_to": "manner", "look": "influence"}
CONDITIONS = {
    "near": "person",
    "sees": "sensed",
    "hears": "",
    "touches": "sensed",
    "watched_by": "person",
    "holds": "prop",
    "at": "place",
    "state": "state",
    "story": "",
}
_CONDITION = re.compile(r"(not )?(\w+)(?: ([^\W\d][\w-]*))?(?: (\d{1,4}(?:[.,]\d+)?))?(?: of ([\w-]+))?")


class TreeReader:
    def __init__(self, root: Fields, known: Mapping[str, Collection[str]]) -> None:
        """`known` has the names of each sort."""
        self._known, pools = known, root.table("pools")
        self._pools = {folded(name): pools.texts(name, []) for name in pools.names()}
        table = root.table("behaviours")
        self._written = {folded(name): table.table(name) for name in table.names()}
        self._named: dict[str, Node] = {}
        self._open: list[str] = []
        for name in self._written:
            self._behaviour(name, table, name, 0)

    def tree(self, fields: Fields, name: str = "", depth: int = 0) -> Node:
        kinds = [key for key in map(folded, fields.names()) if key in (*BODILESS, *ACTIONS)]
        if len(kinds) != 1 or depth > DEEPEST:
            if depth > DEEPEST:
                fields.complain("", f"it is nested more than {DEEPEST} deep", "Flatten the tree.")
            else:
                remedy = f"Give exactly one of {', '.join(dict.fromkeys((*BODILESS, *ACTIONS)))}."
                fields.complain("", f"it does {' and '.join(kinds) or 'nothing'}", remedy)
            fields.pass_over(*fields.names())
            return Node("wait", fields.place())
        kind = kinds[0]
        banned = frozenset(map(folded, words(fields, "not_followed_by"))) if name else frozenset[str]()
        for other in sorted(banned - self._written.keys()):
            self._unknown(fields, "not_followed_by", "behaviour", other, self._written)
        node = Node(
            kind,
            fields.place(),
            name,
            when=self.conditions(fields, "when"),
            during=self.conditions(fields, "while"),
            cooldown=fields.number("cooldown", 0.0, 0, LONGEST),
            not_followed_by=banned,
            **self._content(fields, kind, depth),
        )
        if next(islice(below(node), MOST_NODES, None), None) or _height(node) > DEEPEST:
            cause = f"written out, it has more than {MOST_NODES} parts or is more than {DEEPEST} deep"
            fields.complain("", cause, "Simplify the tree.")
            return Node("wait", fields.place())
        return node

    def conditions(self, fields: Fields, key: str) -> tuple[Condition, ...]:
        return tuple(filter(None, (self._condition(fields, key, text) for text in words(fields, key))))

    def checked(self, fields: Fields, key: str, sort: str, written: str) -> str:
        if sort and folded(written) not in self._known[sort]:
            self._unknown(fields, key, sort, written, self._known[sort])
        return folded(written)

    def _content(self, fields: Fields, kind: str, depth: int) -> dict[str, Any]:
        if kind == "wait":
            return {"seconds": _range(fields, kind, 0.0, 0, LONGEST)}
        if kind not in ACTIONS:
            children = [
                self._behaviour(folded(item), fields, kind, depth + 1)
                if isinstance(item, str)
                else self.tree(item, "", depth + 1)
                for item in fields.mixed(kind)
            ]
            if not children:
                fields.complain(kind, "the list is empty", "Name a behaviour, or write an action in braces.")
            return {"children": tuple(children)}
        sort, second, its_sort = ACTIONS[kind]
        drawn = [each for word in words(fields, kind) for each in self._pools.get(folded(word), [word])]
        if not (drawn and all(drawn)):
            fields.complain(kind, "it is empty", "Fill it in.")
        content: dict[str, Any] = {"values": tuple(self.checked(fields, kind, sort, each) for each in drawn)}
        if second and (target := fields.get(second, str, "")):
            content["target"] = self.checked(fields, second, its_sort, target)
        if (key := _MANNERS.get(kind)) and (manner := fields.get(key, str, "")):
            content["manner"] = self.checked(fields, key, key, manner)
        if kind in ("look", "face"):
            content["seconds"] = _range(fields, "seconds", 2.5, 1, LONGEST)
        if kind == "gesture":
            content["times"] = _range(fields, "times", 1.0, 1, _MOST_TIMES)
        return content

    def _behaviour(self, name: str, fields: Fields, key: str, depth: int) -> Node:
        if name in self._open:
            circle = " > ".join([*self._open[self._open.index(name) :], name])
            fields.complain(key, f"it uses itself: {circle}", "Remove that. A life repeats by itself.")
        elif name not in self._written:
            self._unknown(fields, key, "behaviour", name, self._written)
        elif name not in self._named:
            self._open.append(name)
            self._named[name] = self.tree(self._written[name], name, depth)
            self._open.pop()
        return self._named.get(name) or Node("wait", fields.place(key))

    def _condition(self, fields: Fields, key: str, text: str) -> Condition | None:
        found = _CONDITION.fullmatch(" ".join(text.casefold().split()))
        negated, word, name, metres, of = found.groups("") if found else ("",) * 5
        if found and word not in CONDITIONS:
            self._unknown(fields, key, "condition", word, CONDITIONS)
            return None
        measured = word in ("near", "story", "at") or (word == "sees" and not of)
        if not found or bool(name) == (word == "story") or ((metres or of) and not measured):
            remedy = 'Write it like "sees ego", "not holds bucket", "story 8" or "near ego 3 of pump".'
            fields.complain(key, f'"{text[:80]}" is no condition', remedy)
            return None
        return Condition(
            word,
            name and self.checked(fields, key, CONDITIONS[word], name),
            float(metres.replace(",", ".")) if metres else None,
            of and self.checked(fields, key, "place", of),
            bool(negated),
        )

    def _unknown(self, fields: Fields, key: str, sort: str, name: str, known: Collection[str]) -> None:
        noun = {"sensed": "person or prop", "wearer": "character or prop"}.get(sort, sort)
        remedy = suggest(name[:60], sorted(known)) if known else "Declare it first."
        fields.complain(key, f'there is no {noun} "{name[:60]}"', remedy)


def folded(name: str) -> str:
    return name.strip().casefold()


def words(fields: Fields, key: str) -> list[str]:
    """One may stand without brackets."""
    value = fields.get(key, object, ())
    return [value.strip()] if isinstance(value, str) else fields.texts(key, [])


def _range(fields: Fields, key: str, default: float, least: float, most: float) -> tuple[float, float]:
    if isinstance(fields.get(key, object, ()), list):
        ends = fields.numbers(key, {"least": (least, most), "most": (least, most)}) or [default]
    else:
        ends = [fields.number(key, default, least, most)]
    return min(ends), max(ends)


def _height(node: Node) -> int:
    return max((1 + _height(child) for child in node.children), default=0)
