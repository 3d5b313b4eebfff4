"""`nonverbal.toml`, and the NVBG rule files that it names: what a speaker does on which words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

from vrguide.errors import InputError
from vrguide.files import decode, read_bytes, site_file
from vrguide.site.fields import Fields
from vrguide.site.problems import Problem

FILE, FORMAT = "nonverbal.toml", 1
MOST_RULES, MOST_PATTERNS = 1000, 2000  # in one file, and in one rule
USUAL_PRIORITY, LAST_PRIORITY = 5, 99
_MOST_BYTES = 2_000_000

ByLanguage = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    place: str
    priority: float = USUAL_PRIORITY  # the lower number wins
    words: ByLanguage = field(default_factory=dict)  # under "": in every language
    fml: tuple[str, ...] = ()
    gestures: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by posture; under "": in any
    head: str = ""
    face: str = ""
    avert: str = ""  # the direction in which he looks away
    show: str = ""  # the target at which he looks and points
    amount: float = 0.4
    chance: float = 1.0
    of_nvbg: bool = False  # its gestures are the names of clips


@dataclass(frozen=True, slots=True, eq=False)
class Nonverbal:
    rules: tuple[Rule, ...] = ()
    nvbg: tuple[Rule, ...] = ()  # they take the place of the standard English words
    clips: Mapping[str, str] = field(default_factory=dict)  # the gesture for a clip's name
    file: str = FILE


NO_RULES = Nonverbal()


def read_nonverbal(root: Fields, folder: Path, problems: list[Problem]) -> Nonverbal:
    table, clips = root.table("rules"), root.table("clips")
    if len(table.names()) > MOST_RULES:
        root.complain("rules", f"there are more than {MOST_RULES}", "Remove some.")
    rules = tuple(_rule(name, table.table(name)) for name in table.names()[:MOST_RULES])
    table.pass_over(*table.names())
    nvbg: list[Rule] = []
    for name in dict.fromkeys(root.texts("nvbg", [])):
        try:
            nvbg += read_nvbg(site_file(folder, name, root.place("nvbg")))
        except InputError as error:
            problems.append(Problem.of(error))
    gestures = {name: clips.get(name, str) for name in clips.names()}
    root.refuse_strangers()
    return Nonverbal(rules, tuple(nvbg), gestures, root.place())


def read_nvbg(file: Path) -> tuple[Rule, ...]:
    text = decode(read_bytes(file, _MOST_BYTES)).lstrip()
    if "<!ENTITY" in text:
        raise InputError(file, "it declares XML entities", "Write their text out, and remove them.")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(file, f"it is not XML ({error})", "Correct that place.") from None
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2].lower()
    rules = list(root.iter("rule"))
    if not 0 < len(rules) <= MOST_RULES:
        remedy = f"Give an NVBG file with 1 to {MOST_RULES} <rule> elements."
        raise InputError(file, f"it has {len(rules)} rules", remedy)
    return tuple(_nvbg_rule(node, file) for node in rules)


def _nvbg_rule(node: ElementTree.Element, file: Path) -> Rule:
    name = node.get("keyword", "").strip()
    rule = Rule(name.removesuffix("_animation"), f"{file}, rule {name[:60]}", of_nvbg=True)
    priority = node.get("priority", "").strip() or str(USUAL_PRIORITY)
    if not (priority.isdecimal() and len(priority) <= len(str(LAST_PRIORITY))):
        remedy = f"Write a whole number up to {LAST_PRIORITY}."
        raise InputError(rule.place, f'"{priority[:20]}" is no priority', remedy)
    postures = {one.get("name", ""): _texts(one, "clip") for one in node.iter("posture")}
    return replace(
        rule,
        priority=int(priority),
        words={"en": _texts(node, "pattern")},
        gestures=postures or ({"": clips} if (clips := _texts(node, "clip")) else {}),
        show=next(iter(_texts(node, "gaze")), ""),
    )


def _texts(node: ElementTree.Element, tag: str) -> tuple[str, ...]:
    return tuple(filter(None, ((one.text or "").strip() for one in node.iter(tag))))[:MOST_PATTERNS]


def _rule(name: str, fields: Fields) -> Rule:
    words, postures = fields.table("words"), fields.table("postures")
    patterns = {language.casefold(): _listed(words, language) for language in words.names()}
    gestures = {posture: _listed(postures, posture) for posture in postures.names()}
    return Rule(
        name,
        fields.place(),
        fields.number("priority", USUAL_PRIORITY, 0, LAST_PRIORITY),
        patterns | {"": tuple(label.upper() for label in _listed(fields, "on"))},
        _listed(fields, "fml"),
        {"": _listed(fields, "gesture")} | gestures,
        fields.get("head", str, "").upper(),
        fields.get("face", str, "").upper(),
        fields.get("avert", str, "").upper(),
        fields.get("show", str, "").casefold(),
        fields.number("amount", 0.4, 0, 1),
        fields.number("chance", 1, 0, 1),
    )


def _listed(fields: Fields, key: str) -> tuple[str, ...]:
    """Text with commas between its items."""
    items = tuple(filter(None, map(str.strip, fields.get(key, str, "").split(","))))
    if len(items) > MOST_PATTERNS:
        fields.complain(key, f"it lists more than {MOST_PATTERNS}", "Split the rule.")
    return items[:MOST_PATTERNS]
