"""A block whose behaviours name their own characters, as one block for each."""

from collections.abc import Mapping
from dataclasses import replace

from vrguide.bml.block import Block, Moment, Relation, moments
from vrguide.bml.readers.headers import as_id


def split_by_agent(block: Block, agents: Mapping[str, str]) -> list[Block]:
    """The first keeps the id; the others are called `id.agent`. Times between them still hold."""
    actors = {behaviour.id: agents.get(behaviour.id, block.actor) for behaviour in block.behaviours}
    cast = sorted(dict.fromkeys(actors.values()), key=lambda actor: actor != block.actor)
    ids = {actor: as_id(f"{block.id}.{actor}") for actor in cast} | {cast[0]: block.id}

    def seen_by(actor: str | None, relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        def seen(moment: Moment) -> Moment:
            owner = actors.get(moment.behaviour, actor)
            return moment if moment.block or owner == actor else replace(moment, block=ids[owner])

        return tuple(Relation(seen(one.first), seen(one.second), one.equal) for one in relations)

    def owner(relations: tuple[Relation, ...]) -> str | None:
        named = (moment.behaviour for moment in moments(relations) if moment.block is None)
        return next((actors[name] for name in named if name in actors), cast[0])

    owned = [(owner(constraint.relations), constraint) for constraint in block.constraints]
    return [
        replace(
            block,
            id=ids[actor],
            actor=actor,
            behaviours=tuple(
                replace(one, relations=seen_by(actor, one.relations))
                for one in block.behaviours
                if actors[one.id] == actor
            ),
            constraints=tuple(
                replace(one, relations=seen_by(actor, one.relations))
                for whose, one in owned
                if whose == actor
            ),
        )
        for actor in cast
    ]
