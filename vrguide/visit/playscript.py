"""A feature's script, with what has to be known of it before it plays."""

from dataclasses import dataclass

from vrguide.bml.actions import Create, Handling, Place, Speech
from vrguide.bml.block import Block, Moment
from vrguide.bml.reading import Reading
from vrguide.minds.nonverbal.annotation import as_lines
from vrguide.site.site import GUIDE, Site
from vrguide.utterance import Line
from vrguide.visit.adapting import actions, adapted
from vrguide.visit.repertoire import line_for


@dataclass(frozen=True, slots=True)
class Playscript:
    reading: Reading  # in the visit's language
    actors: frozenset[str]  # whom it directs
    created: frozenset[str]
    placed: frozenset[str]
    opening: tuple[Create, ...]  # of those who are there when it begins
    lines: tuple[Line, ...]
    props: frozenset[str]  # that it names, in lower case

    @classmethod
    def of(cls, written: Reading, site: Site, language: str) -> "Playscript":
        reading = adapted(as_lines(written), site, language)
        done = list(actions(reading))
        return cls(
            reading,
            frozenset(block.actor or GUIDE for block, a in done if not isinstance(a, Create | Place)),
            frozenset(action.name for _, action in done if isinstance(action, Create)),
            frozenset(action.name for _, action in done if isinstance(action, Place)),
            tuple(
                behaviour.action
                for block in filter(_opens, reading.blocks)
                for behaviour in block.behaviours
                if isinstance(behaviour.action, Create) and not behaviour.relations
            ),
            tuple(line_for(site, language, b.actor or GUIDE, a) for b, a in done if isinstance(a, Speech)),
            frozenset(a.prop.casefold() for _, a in done if isinstance(a, Handling) and a.prop),
        )

    @property
    def accompanies(self) -> bool:
        """Whether it can play while the guide tells the feature's story."""
        return not self.lines and GUIDE not in self.actors


def _opens(block: Block) -> bool:
    return block.delivery == Moment() and not (block.after or block.preplanned)
