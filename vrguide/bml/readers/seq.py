"""A SmartBody sequence as blocks, each delivered at its time. No command is ever run."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from vrguide.bml.actions import Place, StageAction
from vrguide.bml.block import Behaviour, Block, Moment
from vrguide.bml.readers.blocks import Ids
from vrguide.bml.readers.documents import is_overwhelmed, read_document
from vrguide.bml.readers.folders import Folders
from vrguide.bml.readers.limits import MOST_BLOCKS
from vrguide.bml.readers.markup import parse
from vrguide.bml.readers.origin import Fault, Origin, shown
from vrguide.bml.readers.seq_lines import Command, Includes, first_word
from vrguide.bml.readers.seq_stage import stage_action, unit_of
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

_REQUESTS = ("vrspeak", "vrexpress", "vragentbml")
_KNOWN = ("test bml", "vrSpeak", "seq", "echo", "char", "pawn", "set", "quit")
_SHORTHANDS = {"posture": "body posture", "anim": "animation name", "interrupt": "interrupt act"}
_MOST_FOLDERS = 10


def read_seq(text: str, source: str = "", *, folders: Iterable[Path] = ()) -> Reading:
    origin, includes = Origin(source, Folders(tuple(folders))), Includes()
    try:
        commands = sorted(includes.commands(text, origin), key=lambda command: command.time)
        if not commands and not origin.warnings:
            raise Fault('there is no command here. Write lines such as "0 test bml speech Hello".')
        blocks = _Console(includes, unit_of(commands)).read(commands)
    except Fault as fault:
        origin.warnings.clear()
        origin.refuse(1, fault)
        blocks = []
    return Reading(tuple(blocks), tuple(origin.warnings))


class _Console:
    def __init__(self, includes: Includes, unit: float | None) -> None:
        self._includes, self._unit, self._ids = includes, unit, Ids()
        self._tested: str | None = None  # the character of a `test bml` that names none
        self._voices: tuple[Path, ...] = ()  # folders of recordings

    def read(self, commands: list[Command]) -> list[Block]:
        blocks: list[Block] = []
        for command in commands:
            if command.verb in ("quit", "q") or is_overwhelmed(command.origin, command.line):
                break
            try:
                blocks += [_delivered(block, command.time) for block in self._blocks(command)]
            except Fault as fault:
                if fault.fatal:
                    raise
                command.origin.warn(command.line, str(fault), fault.kind)
            if len(blocks) > MOST_BLOCKS:
                raise Fault(f"the sequence has more than {MOST_BLOCKS:,} blocks. Split it.")
        return blocks

    def _blocks(self, command: Command) -> list[Block]:
        second, rest = first_word(command.rest)
        if command.verb == "bml" or (command.verb, second.lower()) == ("test", "bml"):
            return self._test(command, command.rest if command.verb == "bml" else rest)
        if command.verb in _REQUESTS:
            return self._request(command)
        if action := stage_action(command, self._unit or 1.0):
            return [self._staged(command, action)]
        if command.verb == "echo" or (command.verb == "set" and self._set(command)):
            return []
        written = shown(f"{command.verb} {command.rest[:99]}".strip())
        remedy = "Remove it." if command.verb in ("test", *_KNOWN) else suggest(command.verb, _KNOWN)
        raise Fault(f'the command "{written}" is skipped. {remedy}', Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED)

    def _set(self, command: Command) -> bool:
        words = command.rest[:1000].split()
        match [word.lower() for word in words]:
            case ["test", "character" | "char", _]:
                self._tested = words[2]
            case ["test", "recipient" | "recip", _]:
                pass
            case ["character" | "char", _, "voice", "audiofile", _, *_]:
                if folder := command.origin.folders.folder(" ".join(words[4:]).strip('"')):
                    self._voices = (folder, *self._voices)[:_MOST_FOLDERS]
            case _:
                return False
        return True

    def _test(self, command: Command, rest: str) -> list[Block]:
        options: dict[str, str] = {}
        for _ in range(10):
            word, after = first_word(rest)
            if (word := word.lower()) in ("char", "character", "recip", "recipient", "id"):
                options[word[:4]], rest = first_word(after)
            elif word in ("noecho", "echo"):
                rest = after
        origin, line, text = command.origin, command.line, rest
        if word == "file":
            (origin, text), line = self._includes.open(after.strip('"'), origin, ("", ".xml", ".bml")), 1
        elif word == "speech":
            text = _speech(after)
        elif word in _SHORTHANDS:
            text = f"<{_SHORTHANDS[word]}={quoteattr(first_word(after)[0])}/>"
        elif not rest.startswith("<"):
            remedy = suggest(word, ["speech", "file", *_SHORTHANDS])
            raise Fault(f'"test bml" is followed by "{shown(word)}", and not by XML. {remedy}')
        blocks = self._xml(text, origin, line, options.get("id"))
        return [replace(block, actor=options.get("char") or block.actor or self._tested) for block in blocks]

    def _request(self, command: Command) -> list[Block]:
        head, bracket, xml = command.rest.partition("<")
        words = head[:1000].replace('"', " ").split()
        if command.verb == "vragentbml" and words[-1:] == ["request"]:
            words.pop()
        if len(words) < 2 or not bracket:
            raise Fault('this is no request. Write "vrSpeak ACTOR RECIPIENT ID <act>...</act>".')
        blocks = self._xml(bracket + xml.removesuffix('"'), command.origin, command.line, words[-1])
        if command.verb == "vrexpress":
            blocks = [block.expressed() for block in blocks]
        return [replace(block, actor=words[0]) for block in blocks]

    def _xml(self, text: str, origin: Origin, line: int, name: str | None) -> list[Block]:
        origin = replace(origin, unit=self._unit, folders=origin.folders.led_by(*self._voices))
        return read_document(parse(text, origin, line), origin, self._ids, name)

    def _staged(self, command: Command, action: StageAction) -> Block:
        element = type(action).__name__.lower()
        behaviour = Behaviour(element, element, action, (), False, command.line)
        actor = None if isinstance(action, Place) else getattr(action, "name", None)
        name, source = self._ids.make(None), command.origin.source
        return Block(name, actor, "MERGE", (behaviour,), (), source, command.line, anonymous=True)


def _speech(text: str) -> str:
    kind, rest = first_word(text)
    if kind.lower() == "ssml":
        return "<speech>{}</speech>".format(rest.removeprefix('"').removesuffix('"'))
    words = rest if kind.lower() == "plain" and rest.startswith('"') else text
    return "<speech>{}</speech>".format(escape(words.strip('"')))


def _delivered(block: Block, time: float) -> Block:
    delivery = block.delivery
    return block if delivery.block else replace(block, delivery=Moment(offset=delivery.offset + time))
