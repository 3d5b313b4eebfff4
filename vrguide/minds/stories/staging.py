"""Events to blocks. Each block waits for the end of others, and never for a time."""

from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import replace
from math import prod

from vrguide.minds.stories.adverbs import in_manner
from vrguide.minds.stories.blocks import Block, Cue, all_of
from vrguide.minds.stories.concepts import Clause, Event, Meaning, Thing, Unstageable
from vrguide.minds.stories.moves import Move, filled, spoken, untied
from vrguide.minds.stories.nouns import Nouns
from vrguide.minds.stories.parser import Parser
from vrguide.minds.stories.vocabulary import SUBJECT, Vocabulary
from vrguide.minds.stories.world import Actor, World
from vrguide.site.site import EGO, Feature, Site
from vrguide.site.story import marked_words

MOST_BLOCKS = 2000
_DEEPEST = 8  # steps within steps
_HEAD_START = 1.5  # seconds of what "was" going on, before the story continues
_STAGGER = 0.25  # seconds between people who do the same thing


class Stager:
    def __init__(self, site: Site, vocabulary: Vocabulary, nouns: Nouns, feature: Feature | None) -> None:
        self._site, self._verbs, self._nouns = site, vocabulary.verbs, nouns
        self._parser, self._world = Parser(vocabulary, nouns), World(site, feature)
        self._rows = {
            _gist(text.body): row for (row, language), text in site.texts.items() if language == "en"
        }
        self.opening: list[Block] = []  # creates those who are there from the start
        self.blocks: list[Block] = []
        self.untranslated: list[str] = []
        self._began = self._ended = Cue()  # of the last sentence
        self._beside: dict[str, frozenset[str]] = {}  # body parts that its other threads use, by actor
        self._used: dict[str, frozenset[str]] = {}  # and those that this one does

    def add(self, meaning: Meaning) -> None:
        """All of it, or nothing."""
        before = {name: copy(value) for name, value in vars(self).items() if isinstance(value, list | dict)}
        world = deepcopy(self._world)
        try:
            self._add(meaning)
        except Unstageable:
            vars(self).update(before, _world=world)
            raise

    def close(self) -> None:
        """Everyone who stays lets go of what he was looking at."""
        for name, actor in self._world.actors.items():
            if actor.present and actor.gazing:
                self._emit("release", name, self._ended, [Move("gazeShift", {"id": "ahead"})], "APPEND")

    def _add(self, meaning: Meaning) -> None:
        if meaning.newcomer:
            self._actor(Thing(meaning.newcomer.name, "person"))
            return
        start = self._began if meaning.meanwhile else self._ended
        ends = [self._ended] if meaning.meanwhile else []
        self._beside = self._beside if meaning.meanwhile else {}
        for thread in meaning.threads:
            cue, self._used = start, {}
            for clause in thread:
                cue = self._clause(clause, cue, 0)
            ends.append(cue)
            self._beside |= {k: parts | self._beside.get(k, parts) for k, parts in self._used.items()}
        self._began, self._ended = start, all_of(ends)

    def _clause(self, clause: Clause, cue: Cue, depth: int) -> Cue:
        ends = []
        for number, event in enumerate(clause):
            end = replace(cue, delay=cue.delay + number * _STAGGER)
            for _ in range(prod(manner.times for manner in event.manners)):
                end = self._event(event, end, depth)
            ends.append(end)
        return all_of(ends)

    def _event(self, event: Event, cue: Cue, depth: int) -> Cue:
        verb, name = self._verbs[event.verb], event.subject.name
        if event.subject.kind != "person" or name == EGO:
            raise Unstageable(f'"{name}" is no character, and cannot act', "Say what a character does.")
        if depth > _DEEPEST or len(self.blocks) > MOST_BLOCKS:
            cause = f"it takes more than {MOST_BLOCKS} blocks, or steps more than {_DEEPEST} deep"
            raise Unstageable(cause, f'Shorten the story, or the steps of "{verb.name}".')
        if not verb.steps:
            return self._act(event, self._prepare(event, cue, depth))
        manners = tuple(manner for manner in event.manners if manner.face)
        if paced := [manner.word for manner in event.manners if manner.pace != 1]:
            raise Unstageable(f'"{verb.name}" cannot be done {paced[0]}', "Leave that word out.")
        for step in verb.steps:
            clause = self._parser.step(step, {SUBJECT: event.subject, **dict(event.roles)})
            cue = self._clause(tuple(replace(e, manners=e.manners + manners) for e in clause), cue, depth + 1)
        return cue

    def _prepare(self, event: Event, cue: Cue, depth: int) -> Cue:
        """The paper's precondition: whoever gives or uses a prop must have it, and else takes it first."""
        tags, name = {move.tag for move in self._verbs[event.verb].moves}, event.subject.name
        if not (prop := dict(event.roles).get("PROP")):
            return cue
        holder = self._world.holders[prop.name]
        if holder and holder != name:
            raise Unstageable(f"{holder} has the {prop.name}", f"Have {holder} give it or put it down first.")
        if holder and "vgs:grasp" in tags:
            raise Unstageable(f"{name} has the {prop.name} already", "Leave this out.")
        if holder or "vgs:grasp" in tags:
            return cue
        return self._event(Event("take", event.subject, (("PROP", prop),)), cue, depth + 1)

    def _act(self, event: Event, cue: Cue) -> Cue:
        verb, name = self._verbs[event.verb], event.subject.name
        actor = self._actor(event.subject, appears=any(move.tag == "vgs:create" for move in verb.moves))
        for thing in [*dict(event.roles).values(), *(p.place.thing for p in event.paths if p.place)]:
            if thing == event.subject:
                raise Unstageable(f"{name} cannot do that to himself", "Name someone else.")
            if (whose := self._world.holders.get(thing.name) or thing.name) != EGO and (
                thing.kind == "person" or whose != thing.name
            ):
                self._actor(Thing(whose, "person"))
        moves = self._moves(event, actor)
        parts = frozenset(part for move in moves for part in move.parts)
        if clash := sorted(parts & self._beside.get(name, frozenset())):
            raise Unstageable(f"{name} needs his {clash[0]} for two things at once", 'Use "then".')
        self._used[name] = parts | self._used.get(name, parts)
        moves, composition = _after_what_goes_on(actor, moves, parts, brief=verb.brief)
        block = self._emit(verb.name, name, cue, moves, composition, event)
        self._note(event, actor, moves)
        if event.ongoing or verb.brief:
            actor.ongoing = (block, parts) if event.ongoing else actor.ongoing
            return Cue(f"{block}:start", _HEAD_START * event.ongoing)
        return Cue(f"{block}:end")

    def _moves(self, event: Event, actor: Actor) -> list[Move]:
        verb, name = self._verbs[event.verb], event.subject.name
        values = {slot.lower(): thing.name for slot, thing in event.roles}
        values |= {"subject": name, "caller": actor.caller or self._world.behind(actor)}
        values |= {"thing": values["person"]} if "person" in values and "thing" not in values else {}
        values |= {"path": "{path}"} if event.paths else {}
        values |= {"words": "{words}"} if event.words or verb.says else {}
        moves = [m for move in filled(verb.moves, values) for m in self._expanded(move, event)]
        parts = {part for move in moves for part in move.parts}
        if "eyes" in self._beside.get(name, ()) and len(parts) > 1:
            moves = [move for move in moves if "eyes" not in move.parts]
        elif event.paths and actor.gazing and "eyes" not in {*parts, *self._beside.get(name, ())}:
            moves.append(Move("gazeShift", {"id": "ahead"}))
        ids = [{move.attributes.get("id", "") for move in some} for some in (verb.moves, moves)]
        return in_manner(untied(moves, ids[0] - ids[1]), event)

    def _expanded(self, move: Move, event: Event) -> Iterator[Move]:
        if move.attributes.get("text") == "{words}":
            words = event.words or self._verbs[event.verb].says
            bare = replace(move, attributes={k: v for k, v in move.attributes.items() if k != "text"})
            if row := self._rows.get(_gist(words)):
                yield bare.having(vgs_text=row)
            else:
                self.untranslated.append(words)
                yield replace(bare.having(xml_lang="en"), content=spoken(words))
        elif move.attributes.get("target") == "{path}":
            legs, own = self._world.legs(event.subject.name, event.paths), move.attributes.get("id")
            start: dict[str, str] = {}
            for number, leg in enumerate(legs, 1):
                name = own if own and number == len(legs) else f"leg{number}"
                yield move.having(id=name, **leg, **start)
                start = {"start": f"{name}:end"}
        else:
            yield move

    def _note(self, event: Event, actor: Actor, moves: list[Move]) -> None:
        actor.caller = ""
        for move in moves:
            self._world.handle(event.subject.name, move)
            if move.tag == "gazeShift":
                actor.gazing = "target" in move.attributes
            elif move.tag == "vgs:create":
                actor.at = self._world.point(move.attributes.get("location", event.subject.name))
            actor.present &= move.tag != "vgs:destroy"
        if (other := dict(event.roles).get("PERSON")) and other.name in self._world.actors:
            self._world.actors[other.name].caller = event.subject.name

    def _actor(self, person: Thing, *, appears: bool = False) -> Actor:
        """Whoever is not there of himself is created at the start, unless he `appears` later."""
        name, world = person.name, self._world
        declared, actor = self._site.characters.get(name), world.actors.get(name)
        if actor is None:
            actor = Actor(world.point(name), declared.placement.yaw if declared else 0.0)
            actor.present = declared is not None and not declared.offstage
            if not (actor.present or appears):
                create = Move("vgs:create", {"id": "act", "name": name})
                if not declared and (place := self._nouns.newcomers[name].place):
                    create, actor.at = create.having(location=place.name), world.point(place.name)
                block = Block(f"cast{len(self.opening) + 1}", name, Cue(), (self._modelled(create),))
                self.opening.append(block)
                actor.present = True
            world.actors[name] = actor
        if actor.present == appears:
            cause = f"{name} is there already" if appears else f"{name} has left the scene"
            raise Unstageable(cause, "Leave this out." if appears else 'Bring him back with "appeared".')
        actor.present = True
        return actor

    def _modelled(self, move: Move) -> Move:
        newcomer = move.tag == "vgs:create" and self._nouns.newcomers.get(move.attributes.get("name", ""))
        return move.having(model=newcomer.model) if newcomer else move

    def _emit(
        self, verb: str, name: str, cue: Cue, moves: list[Move], how: str | None, event: Event | None = None
    ) -> str:
        stem = "".join(letter for letter in verb if letter.isalpha())
        block = Block(
            f"{stem}{len(self.blocks) + 1}", name, cue, tuple(map(self._modelled, moves)), how, event
        )
        self.blocks.append(block)
        return block.id


def _after_what_goes_on(
    actor: Actor, moves: list[Move], parts: frozenset[str], *, brief: bool
) -> tuple[list[Move], str | None]:
    """A new walk takes over from one that goes on, and "stop" ends anything. Other rivals wait."""
    if actor.ongoing is None:
        return moves, None
    busy = actor.ongoing[1]
    walks = any(move.tag in ("locomotion", "vgs:walk") for move in moves)
    if walks and (brief or "legs" in busy):
        actor.ongoing = None
        return moves, "REPLACE"
    if (parts & busy) - {"eyes"} or any(move.tag == "vgs:destroy" for move in moves):
        actor.ongoing = None
        return moves, "APPEND"
    return moves, None


def _gist(text: str) -> str:
    """A quotation finds its row whatever the links and punctuation."""
    return "".join(letter for letter in "".join(marked_words(text)[0]).casefold() if letter.isalnum()) or text
