"""A reading as one site performs it in one language: rows become words, and names become the site's own."""

from collections.abc import Iterator
from dataclasses import replace

from vrguide.bml.actions import Action, Create, Destroy, Marker, Place, PlaySound, Speech
from vrguide.bml.block import Block
from vrguide.bml.feedback import Warned
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Failure, Refusal
from vrguide.errors import suggest
from vrguide.foley.library import RECIPES
from vrguide.minds.nonverbal.annotation import annotated
from vrguide.site.site import Site
from vrguide.site.story import marked_words
from vrguide.visit.targets import as_known


def adapted(reading: Reading, site: Site, language: str) -> Reading:
    blocks, warnings = [], list(reading.warnings)
    for block in reading.blocks:
        kept, refused = [], False
        for behaviour in block.behaviours:
            action = _adapted(behaviour.action, site, language)
            trouble = action if isinstance(action, Refusal) else _understudy(action, site)
            if not isinstance(action, Refusal):
                kept.append(behaviour if action is behaviour.action else replace(behaviour, action=action))
            if trouble:
                refused = behaviour.required and trouble is action
                message = f"{block.place(behaviour.line)}: {trouble.message}"
                part = "" if refused else behaviour.id
                warnings.append(Warned(0.0, "", block.id, part, trouble.type, message, refused))
            if refused:
                break
        else:
            blocks.append(
                replace(block, actor=block.actor and _own(block.actor, site), behaviours=tuple(kept))
            )
    return annotated(replace(reading, blocks=tuple(blocks), warnings=tuple(warnings)), site, language)


def actions(reading: Reading) -> Iterator[tuple[Block, Action]]:
    return ((block, behaviour.action) for block in reading.blocks for behaviour in block.behaviours)


def _adapted(action: Action, site: Site, language: str) -> Action | Refusal:
    match action:
        case Speech(row=str(row)):
            return _worded(action, row, site, language)
        case Create(name=str(name)) | Destroy(name=str(name)) | Place(name=str(name)):
            return replace(action, name=_own(name, site))
        case PlaySound(name=name) if name not in (known := [*site.soundings.sounds, *RECIPES]):
            message = f'there is no sound "{name}". {suggest(name, known)}'
            return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, message)
    return action


def _own(name: str, site: Site) -> str:
    return as_known(name, site.characters) or name


def _worded(speech: Speech, row: str, site: Site, language: str) -> Speech | Refusal:
    for spoken in (speech.language or language, site.languages[0]):
        if (text := site.texts.get((row.strip().casefold(), spoken))) and text.body:
            words, marks = marked_words(text.body)
            firsts = {name: at for at, name in sorted(marks.items(), reverse=True)}
            markers = sorted((Marker(name, at) for name, at in firsts.items()), key=lambda m: m.words_before)
            return replace(speech, text=" ".join(words), markers=tuple(markers), language=spoken, row=None)
    rows = [name for (name, _), text in site.texts.items() if text.body]
    remedy = suggest(row, rows) if rows else "Give the site whose texts hold it."
    return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, f'the texts have no row "{row}". {remedy}')


def _understudy(action: Action, site: Site) -> Refusal | None:
    """The warning for a character who is created in another model than the one asked for."""
    if not isinstance(action, Create) or not action.model or site.model_named(action.model):
        return None
    model = site.characters.get(action.name, site.lead).model
    remedy = suggest(action.model, [*site.characters, *site.character_models()])
    cause = f'there is no model "{action.model}", so "{action.name}" gets "{model}"'
    return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, f"{cause}. {remedy}")
