"""The names in a site's temperament, life and spans that mean nothing to its bodies."""

from collections.abc import Iterator

from vrguide.bml.actions import Face, FaceLexeme, Head, Posture
from vrguide.bml.readers.gestures import POINTS
from vrguide.bml.timing import Refusal
from vrguide.body.head import head_timing
from vrguide.body.motion import Motion, read_motion
from vrguide.body.repertoire import look_up
from vrguide.errors import suggest
from vrguide.site.marks import unmarked
from vrguide.site.problems import Problem
from vrguide.site.site import EGO, Site
from vrguide.site.temperament import FILE, standard_temperament


def temperament_problems(site: Site) -> Iterator[Problem]:
    """Warnings, since he only goes without what he cannot show."""
    named = list(_named(site))
    motion = read_motion(site.file) if named else None
    targets = [EGO, *site.targets(), *site.characters, *site.props]
    for place, kind, name in named:
        if motion and (fault := _fault(kind, name, motion, targets)):
            yield Problem(place, *fault, "warning")


def _named(site: Site) -> Iterator[tuple[str, str, str]]:
    """The place, kind and name of each."""
    temperament, file = site.temperament, site.file.with_name(FILE)
    if temperament is not standard_temperament():
        for name, emotion in temperament.emotions.items():
            shown = (("face", emotion.face), ("arms", emotion.arms))
            yield from ((f"{file}, emotions.{name}.{kind}", kind, lexeme) for kind, lexeme in shown if lexeme)
        for name, each in temperament.classes.items():
            yield from ((f"{file}, classes.{name}.shows", *show) for show in each.shows)
        yield from ((f"{file}, business", "gesture", name) for name in temperament.business)
    for kind in ("gesture", "head", "face"):
        for node in site.life.actions(kind):
            lexemes = map(str.upper, node.values)
            yield from ((node.place, kind, name) for name in lexemes if not (node.target and name in POINTS))
    texts = [(text.place, text.body) for text in site.texts.values()]
    for place, text in (*texts, *((entry.place, entry.answer) for entry in site.questions.entries)):
        for _, _, name in unmarked(text)[1]:
            if name and name not in temperament.classes:
                yield place, "gesture", name.upper()


def _fault(kind: str, name: str, motion: Motion, targets: list[str]) -> tuple[str, str] | None:
    trial: object = None
    match kind:
        case "gesture" if look_up(motion.repertoire.lexemes, name) is None:
            return f'there is no gesture "{name}"', suggest(name, motion.repertoire.gestures)
        case "gaze" | "pointing" if name not in targets:
            return f'there is no target "{name}"', suggest(name, targets)
        case "head":
            trial = head_timing(Head(name))
        case "face":
            trial = motion.faces.mix(Face((FaceLexeme(name),)))
        case "arms":
            trial = motion.postures.arrange(Posture(poses=(("ARMS", name),)))
    return (trial.message, "Correct the name.") if isinstance(trial, Refusal) else None
