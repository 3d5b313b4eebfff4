"""What a BML or .seq file holds, found with an HTML tokeniser and none of the product's readers."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

_BEHAVIOURS = """face facefacs facelexeme faceshift faceva gaze gazeshift gesture head headdirectionshift
    locomotion pointing posture postureshift speech wait animation event interrupt activate body"""
_STANDARD_LEXEME = re.compile(
    r"BEAT|NOD|SHAKE|TILT|OBLIQUE_BROWS|(RAISE|LOWER)_((LEFT_|RIGHT_)?(BROW|MOUTH_CORNER)S?)|OPEN_(MOUTH|LIPS)"
    r"|(WIDEN|CLOSE)_EYES|ARMS_(AKIMBO|CROSSED|NEUTRAL|OPEN)|LEGS_(CROSSED|NEUTRAL|OPEN)"
    r"|LEANING_(FORWARD|BACKWARD)",
    re.IGNORECASE,
)
_POINTS = {"start", "ready", "attackpeak", "strokestart", "stroke", "strokeend", "relax", "end"}
_CONTAINERS = ("bml", "required")


@dataclass
class Written:
    """A behaviour."""

    element: str
    attributes: dict
    block: str | None
    id: str | None  # None also for one that an earlier behaviour has taken
    line: int
    private: list = field(default_factory=list)  # elements, lexemes and clips that no standard defines


class Scan(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.behaviours, self.characters, self.targets = [], [], []
        self.ids, self.blocks = set(), set()
        self.latest = 0.0  # of the times that are written as numbers
        self._open, self._block = [], None
        self._is_script = path.suffix == ".seq"
        text = path.read_bytes().decode("latin-1")
        if self._is_script:
            text = re.sub(r"(?m)^\s*(#|\S+\s+echo\b).*", "", text)
            text = re.sub(r"(test bml (?:char\w* \S+ )?)speech (.*)", r"\1<speech>\2</speech>", text)
            text = re.sub(r"test bml interrupt (\S+)", r'<interrupt act="\1"/>', text)
            self.characters += re.findall(r"(?:test bml char\w*|vrSpeak) (\S+)", text)
            self.blocks.update(re.findall(r"vrSpeak \S+ \S+ (\S+)", text))
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        element, values = tag.rpartition(":")[2], dict(attributes)
        parent = self._open[-1] if self._open else "bml" * self._is_script
        name = values.get("id")
        if element == "bml":
            self._block = name
            self.blocks.add(name)
            self.characters += [values[key] for key in ("characterid", "character") if key in values]
        elif element == "participant":
            self.characters.append(name.strip())
        elif parent in _CONTAINERS and element not in ("required", "constraint", "act"):
            taken = any((each.block, each.id) == (self._block, name) for each in self.behaviours)
            self.behaviours.append(
                Written(element, values, self._block, None if taken else name, self.getpos()[0])
            )
            self._note(self.behaviours[-1])
        if self.behaviours and (element in _BEHAVIOURS.split() or element in ("lexeme", "pose")):
            word = values.get("name" if element == "animation" else "lexeme")
            if word and not _STANDARD_LEXEME.fullmatch(word):
                self.behaviours[-1].private.append(word)
        self.ids.update(values[key] for key in ("id", "name") if key in values)
        self._open.append(element)

    def handle_endtag(self, tag):
        del self._open[-1:]

    def dangling(self, behaviour):
        """The blocks and markers that it refers to and the file does not hold."""
        values = behaviour.attributes
        missing = []
        if behaviour.element in ("interrupt", "activate"):
            missing += {values.get("target") or values["act"]} - self.blocks
        for point in _POINTS & values.keys():
            *owners, last = re.sub(r"\s*[-+]\s*[\d.]+$", "", values[point]).split(":")
            if len(owners) == 2 and owners[0] not in self.blocks:
                missing.append(owners[0])
            elif owners and last.lower() not in _POINTS and last not in self.ids:
                missing.append(last)
        return missing

    def _note(self, behaviour):
        if behaviour.element not in _BEHAVIOURS.split():
            behaviour.private.append(behaviour.element)
            return
        target = behaviour.attributes.get("target")
        if target and behaviour.element not in ("interrupt", "activate") and "," not in target:
            self.targets.append(target)
        for point in _POINTS & behaviour.attributes.keys():
            if re.fullmatch(r"[\d.]+", behaviour.attributes[point]):
                self.latest = max(self.latest, float(behaviour.attributes[point]))
