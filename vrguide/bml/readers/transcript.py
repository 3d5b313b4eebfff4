"""The words of a speech, out of BML's own markup, SSML, Microsoft's SAPI or MaryXML."""

import re
from bisect import bisect_left
from collections import Counter
from difflib import get_close_matches
from itertools import groupby

from vrguide.bml.actions import PLAIN, Marker, Speech
from vrguide.bml.readers.attributes import Attributes, as_number
from vrguide.bml.readers.limits import MOST_CHARACTERS, MOST_MARKERS
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Fault, shown
from vrguide.bml.readers.sayings import MarkedWords
from vrguide.bml.timing import Failure

_MARKERS = ("sync", "tm", "mark", "bookmark")
_BREAKS = ("break", "silence", "boundary")
_UNSPOKEN = ("description", "desc", "meta", "metadata", "lexicon", "pitchaccent", "syllable")
_APART = ("p", "s", "t", "text", "paragraph", "sentence", "phrase", "br")  # never part of a longer word
_OPENERS = " \"'(“‘«¿¡"
_STRENGTHS = {"none": 0.0, "x-weak": 0.1, "weak": 0.2, "medium": 0.35, "strong": 0.6, "x-strong": 1.0}
_RATES = {"x-slow": 0.6, "slow": 0.8, "medium": 1.0, "default": 1.0, "fast": 1.25, "x-fast": 1.6}
_SLOWEST, _FASTEST = 0.33, 3.0
_LONGEST_BREAK = 60.0  # seconds
_MOST_STRANGERS = 5
_WORD = re.compile(r"(?:[^\w\s]*+(\w)|\S)\S*+")  # it is heard from its first letter, if it has one
_NAME = re.compile(r"[^\s+]{1,200}")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")


class Transcript:
    def __init__(self, node: Node, attributes: Attributes) -> None:
        self.times: dict[str, float] = {}  # of markers, where a side file gives them
        self._attributes = attributes
        self._text = " "
        self._parted = False
        self._strangers: set[str] = set()  # names of empty elements that mean nothing here
        self._events: list[tuple[int, str | float]] = []  # a marker or a break, after so many characters
        self._names: set[str] = set(PLAIN)
        self._rates: Counter[float] = Counter()  # how many characters are spoken at each
        self._marked = MarkedWords()
        self._language: str | None = None
        self._note_language(attributes.node)
        self._read(node, 1.0)

    def speech(self) -> Speech:
        starts = [max(word.start(1), word.start()) for word in _WORD.finditer(self._text)]
        markers, pauses = [], []
        for words_before, gap in groupby(self._events, lambda event: bisect_left(starts, event[0])):
            events = [event for _, event in gap]
            breaks = {at: event for at, event in enumerate(events) if isinstance(event, float)}
            closing = max(breaks) if breaks else len(events) - 1 if words_before else 0
            markers += [
                Marker(event, words_before, at < closing)
                for at, event in enumerate(events)
                if isinstance(event, str)
            ]
            if breaks:
                pauses.append((words_before, min(sum(breaks.values()), _LONGEST_BREAK)))
        # A voice has one rate for a line: that at which the whole takes as long as its parts would.
        # Words that differ from it are stretched afterwards.
        length = sum(count / rate for rate, count in self._rates.items())
        rate = round(self._rates.total() / length, 3) if length else 1.0
        text, sayings = " ".join(self._text.split()), self._marked.sayings(self._text, rate)
        return Speech(text, tuple(markers), tuple(pauses), rate, self._language, sayings=sayings)

    def _read(self, node: Node, rate: float) -> None:
        self._note_language(node)
        for item in node.content:
            if isinstance(item, str):
                self._say(item, rate)
            elif item.name in _MARKERS:
                self._mark(item)
                self._read(item, rate)
            elif item.name in _BREAKS:
                self._pause(item)
            elif item.name == "sub" and item.get("alias") and not item.text.strip():
                self._say(item.get("alias"), rate)
            elif item.name not in _UNSPOKEN:
                self._warn_if_misspelt(item)
                self._parted |= item.name in _APART
                begins = len(self._text)
                self._read(item, min(max(rate * self._rate(item), _SLOWEST), _FASTEST))
                self._marked.note(item, begins, len(self._text), self._attributes)
                self._parted |= item.name in _APART

    def _warn_if_misspelt(self, node: Node) -> None:
        """Other markup is dropped silently, but a lost marker or pause would change the timing."""
        if node.content or node.name in self._strangers or len(self._strangers) >= _MOST_STRANGERS:
            return
        self._strangers.add(node.name)
        if close := get_close_matches(node.name[:20], _MARKERS + _BREAKS, 1, 0.75):
            message = f'<{shown(node.tag)}> is unknown, and is ignored. Did you mean "{close[0]}"?'
            self._attributes.warn(message, Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED, node.line)

    def _say(self, text: str, rate: float) -> None:
        words = " ".join(text.split())
        begins_word = self._parted and text[:1].isalnum() and self._text[-1] not in _OPENERS
        if (begins_word or text[:1].isspace()) and self._text[-1] != " ":
            self._text += " "
        self._marked.note_rate(len(self._text), rate)
        self._text += f"{words} " if words and text[-1].isspace() else words
        self._parted = False
        self._rates[rate] += len(words)
        if len(self._text) > MOST_CHARACTERS + 2:
            message = f"it has more than {MOST_CHARACTERS} characters. Split it."
            raise Fault(message, Failure.CANNOT_CREATE_BEHAVIOR)

    def _mark(self, node: Node) -> None:
        name = (node.get("id") or node.get("name") or node.get("mark")).rpartition(":")[2]
        self._add(name)
        if not _NAME.fullmatch(name):
            problem = f"<{shown(node.tag)}> has no usable id. Give it one, with no space or plus sign."
        elif name in self._names:
            problem = f'the marker "{name}" is already a sync point. Rename it.'
        else:
            self._names.add(name)
            if (time := as_number(node.get("time"))) is not None:
                self.times[name] = time
            return
        self._events[-1] = (len(self._text), 0)
        self._attributes.warn(problem, line=node.line)

    def _pause(self, node: Node) -> None:
        if node.name != "break":
            seconds = (as_number(node.get("msec") or node.get("duration")) or 0.0) / 1000
        elif written := node.get("time").lower():
            number = as_number(written.rstrip("ms "))
            if number is None:
                message = f'time="{shown(written)}" is no length of a break. Write as in "0.5s" or "500ms".'
                self._attributes.warn(message, line=node.line)
            seconds = (number or 0.0) / (1000 if written.endswith("ms") else 1)
        else:
            seconds = _STRENGTHS.get(node.get("strength").lower(), _STRENGTHS["medium"])
        if seconds > _LONGEST_BREAK:
            message = f"a break lasts at most {_LONGEST_BREAK:g} s. Use a <wait> between two speeches."
            self._attributes.warn(message, line=node.line)
        self._add(seconds if seconds > 0 else 0)

    def _add(self, event: str | float) -> None:
        """The integer 0 stands for one that is void."""
        if len(self._events) >= MOST_MARKERS:
            message = f"it has more than {MOST_MARKERS} markers and breaks. Split it."
            raise Fault(message, Failure.CANNOT_CREATE_BEHAVIOR)
        self._events.append((len(self._text), event))
        self._parted = True

    def _rate(self, node: Node) -> float:
        if node.name == "rate":  # SAPI's ten steps treble it
            steps = as_number(node.get("speed") or node.get("absspeed")) or 0.0
            return float(3 ** (min(max(steps, -10), 10) / 10))
        if node.name != "prosody" or not (written := node.get("rate").lower()):
            return 1.0
        if (number := as_number(written.removesuffix("%"))) is not None:
            return number / 100 + (written[0] in "+-") if written.endswith("%") else number
        if written not in _RATES:
            message = f'rate="{shown(written)}" is unknown. Write as in "slow", "80%" or "+20%".'
            self._attributes.warn(message, line=node.line)
        return _RATES.get(written, 1.0)

    def _note_language(self, node: Node) -> None:
        """The last that is named before any word counts."""
        written = node.get("xml:lang") or node.get("language")
        if written and self._text == " " and _LANGUAGE.fullmatch(written):
            self._language = written
