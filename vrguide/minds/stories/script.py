"""A whole story as a script."""

from dataclasses import dataclass, replace

from vrguide.bml.block import CORE, VGS
from vrguide.minds.outbox import element
from vrguide.minds.stories.blocks import Block, Cue
from vrguide.minds.stories.concepts import Unstageable
from vrguide.minds.stories.moves import EXTENSIONS, printable
from vrguide.minds.stories.nouns import Nouns
from vrguide.minds.stories.parser import Parser
from vrguide.minds.stories.sentences import Sentence, split
from vrguide.minds.stories.staging import Stager
from vrguide.minds.stories.vocabulary import Vocabulary
from vrguide.site.problems import Problem
from vrguide.site.site import Feature, Site

MOST_SENTENCES = 500
_ASAP = "http://www.asap-project.org/bmla"
_OPEN = f'<vgs:script xmlns="{CORE}" xmlns:vgs="{VGS}" xmlns:ext="{EXTENSIONS}" xmlns:bmla="{_ASAP}">'
_CLOSE = "</vgs:script>"


@dataclass(frozen=True, slots=True)
class Passage:
    line: int
    remark: str
    blocks: tuple[Block, ...] = ()


@dataclass(frozen=True, slots=True)
class Script:
    passages: tuple[Passage, ...]
    problems: tuple[Problem, ...]  # an error for each sentence that is left out

    def for_reading(self) -> str:
        """With each sentence and its conceptual structures in comments."""
        lines = [_OPEN]
        for passage in self.passages:
            lines += ["", _comment(passage.remark)]
            for block in passage.blocks:
                lines += [_comment(str(block.event))] if block.event else []
                lines.append(
                    "  " + _written(block, "".join(f"\n    {move}" for move in block.moves) + "\n  ")
                )
        return "\n".join([*lines, "", _CLOSE])

    def for_playing(self) -> str:
        """Each block is on the line of its sentence, so that a warning names the place in the story."""
        text, line = _OPEN, 1
        for passage in self.passages:
            text += "\n" * (passage.line - line)
            text += "".join(
                _written(b, "".join(map(str, b.moves)).replace("\n", " ")) for b in passage.blocks
            )
            line = passage.line
        return text + _CLOSE


def stage_story(
    text: str, source: str, site: Site, vocabulary: Vocabulary, feature: Feature | None = None
) -> Script:
    """`source` is what problems call the text, and `feature` is where it plays."""
    sentences = list(split(text))
    if not 0 < len(sentences) <= MOST_SENTENCES:
        cause = f"it has {len(sentences)} sentences"
        return Script((), (Problem(source, cause, f"Write from 1 to {MOST_SENTENCES}."),))
    nouns = Nouns(site, vocabulary)
    parser, stager = Parser(vocabulary, nouns), Stager(site, vocabulary, nouns, feature)
    passages, problems = [], []
    for sentence in sentences:
        where, done = f"{source} line {sentence.line}", len(stager.blocks)
        try:
            stager.add(parser.meaning(sentence.tokens))
        except Unstageable as trouble:
            nouns.forget()
            problems.append(
                Problem(where, f"cannot stage {_shown(sentence)}: {trouble.cause}", trouble.remedy)
            )
            passages.append(Passage(sentence.line, f"LEFT OUT: {sentence.text}"))
        else:
            passages.append(Passage(sentence.line, sentence.text, tuple(stager.blocks[done:])))
        if others := [language for language in site.languages if language != "en"]:
            remedy = f"Add a row with those words, and their translation into {', '.join(others)}."
            problems += [
                Problem(
                    where, f'"{words[:80]}" is in no row of the texts, so it stays English', remedy, "warning"
                )
                for words in stager.untranslated
            ]
        stager.untranslated.clear()
    done = len(stager.blocks)
    stager.close()
    if closing := tuple(stager.blocks[done:]):
        passages.append(Passage(sentences[-1].line, "The end.", closing))
    if stager.opening:
        first = Cue(f"{stager.opening[-1].id}:end")
        passages = [replace(p, blocks=tuple(_not_before(b, first) for b in p.blocks)) for p in passages]
        passages.insert(0, Passage(1, "Those who are there from the start.", tuple(stager.opening)))
    return Script(tuple(passages), tuple(problems))


def _not_before(block: Block, first: Cue) -> Block:
    return block if block.cue.time else replace(block, cue=replace(block.cue, time=first.time))


def _written(block: Block, content: str) -> str:
    cue = block.cue
    delay = f"{cue.delay:g}" if cue.delay else ""
    return element(
        "vgs:block",
        content,
        id=block.id,
        actor=block.actor,
        time="+".join(filter(None, (cue.time, delay))) or None,
        bmla_appendAfter=",".join(cue.others) or None,
        composition=block.composition,
    )


def _comment(text: str) -> str:
    return f"  <!-- {printable(text).replace('--', '–')} -->"


def _shown(sentence: Sentence) -> str:
    return f"“{sentence.text if len(sentence.text) <= 200 else sentence.text[:197] + '...'}”"
