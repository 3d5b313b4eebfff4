"""The names in a site's rules that mean nothing to its bodies."""

from collections.abc import Iterator

from vrguide.bml.actions import Face, FaceLexeme, Head
from vrguide.bml.timing import Refusal
from vrguide.body.head import head_timing
from vrguide.body.motion import Motion, read_motion
from vrguide.body.repertoire import look_up
from vrguide.errors import suggest
from vrguide.minds.nonverbal.parsing import LABELS
from vrguide.minds.nonverbal.rulebook import rulebook
from vrguide.site.nonverbal import FILE, NO_RULES, Rule
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import EGO, Site

_DIRECTIONS = ("UP", "DOWN", "LEFT", "RIGHT", "UPLEFT", "UPRIGHT", "DOWNLEFT", "DOWNRIGHT")


def checked_rules(site: Site) -> list[Problem]:
    """Gives the warnings, or raises all of the errors."""
    refuse_errors(problems := rule_problems(site))
    return problems


def rule_problems(site: Site) -> list[Problem]:
    own = site.nonverbal
    if own is NO_RULES:
        return []
    motion = read_motion(site.file)
    targets = [EGO, *site.targets(), *site.characters, *site.props]
    problems = [problem for rule in own.rules for problem in faults(rule, motion, targets)]
    for clip, gesture in own.clips.items():
        problems += faults(Rule(clip, f"{own.file}, clips.{clip}", gestures={"": (gesture,)}), motion, [])
    book = rulebook(own, "en")
    clips = {clip: rule for rule in own.nvbg for names in rule.gestures.values() for clip in names}
    for clip, rule in clips.items():
        if book.gesture(clip, clip=True) is None:
            cause = f'the clip "{clip[:100]}" is unknown, so it becomes a beat'
            problems.append(
                Problem(rule.place, cause, f"Give it a gesture under [clips] in {FILE}.", "warning")
            )
    return problems


def faults(rule: Rule, motion: Motion, targets: list[str]) -> Iterator[Problem]:
    gestures = motion.repertoire
    for name in dict.fromkeys(name for names in rule.gestures.values() for name in names):
        if look_up(gestures.lexemes, name) is None:
            yield Problem(rule.place, f'there is no gesture "{name}"', suggest(name, gestures.gestures))
    for trial in (
        rule.head and head_timing(Head(rule.head)),
        rule.face and motion.faces.mix(Face((FaceLexeme(rule.face),))),
    ):
        if isinstance(trial, Refusal):
            yield Problem(rule.place, trial.message, "Correct the rule.")
    named = [("direction", rule.avert, _DIRECTIONS), ("target", rule.show, targets)]
    for what, name, known in (*named, *(("label", label, LABELS) for label in rule.words.get("", ()))):
        if name and name not in known:
            yield Problem(rule.place, f'there is no {what} "{name}"', suggest(name, known))
