"""Random blocks for two characters, with every kind of tie, queue and interruption."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.stage import block, rush
from vrguide.bml.actions import HELD, PEAKED, PLAIN, STROKED
from vrguide.bml.feedback import Warned

TOLERANCE = 1e-4
KINDS = {
    '<head lexeme="NOD"{}/>': STROKED,
    '<gesture lexeme="BEAT" mode="LEFT_HAND"{}/>': STROKED,
    '<gaze target="vase"{}/>': HELD,
    '<faceLexeme lexeme="RAISE_BROWS"{}/>': PEAKED,
    '<wait duration="0.7"{}/>': PLAIN,
    '<speech{}><text>Mind the <sync id="m"/>step.</text></speech>': ("start", "m", "end"),
}
EXCLUSIVE = ("<gesture", "<gaze", "<speech")
COMPARISONS = {"synchronize": (0, 0), "before": (-1e9, 0), "after": (0, 1e9)}


class Draft(NamedTuple):
    name: str
    time: float
    header: dict
    behaviours: list  # kind, and ties as {own point: (point, offset)}
    constraints: list  # comparison, point, (point, offset)

    def xml(self):
        content = ""
        for n, (kind, ties) in enumerate(self.behaviours):
            written = "".join(f' {own}="{point}{offset:+}"' for own, (point, offset) in ties.items())
            content += kind.format(f' id="x{n}"{written}')
        for n, (how, point, (other, offset)) in enumerate(self.constraints):
            ref = f'ref="{other}{offset:+}"'
            opening = f"<{how}><sync {ref}/>" if how == "synchronize" else f"<{how} {ref}>"
            content += f'<constraint id="c{n}">{opening}<sync ref="{point}"/></{how}></constraint>'
        return block(content, self.name, **self.header)


@st.composite
def timelines(draw, *, cutting):
    kinds = draw(st.lists(st.lists(st.sampled_from(list(KINDS)), max_size=4), min_size=1, max_size=5))
    names = [f"b{n}" for n in range(len(kinds))]
    points = {
        name: [f"{name}:start", *(f"{name}:x{n}:{p}" for n, kind in enumerate(own) for p in KINDS[kind])]
        for name, own in zip(names, kinds, strict=True)
    }
    anywhere = st.sampled_from([point for own in points.values() for point in own])
    headers = {
        "characterId": st.sampled_from(["guide", "smith"]),
        "composition": st.sampled_from(["MERGE", "APPEND", *["REPLACE"] * cutting]),
        "bmla_appendAfter": st.sampled_from(names),
        "bmla_chunkAfter": st.sampled_from(names),
    }
    if cutting:
        headers |= {
            "bmla_interrupt": st.sampled_from(names),
            "bmla_prependBefore": st.sampled_from(names),
            "vgs_priority": st.sampled_from(["1", "subconscious"]),
        }
    drafts = []
    for name, own in zip(names, kinds, strict=True):
        home = st.sampled_from(points[name])
        tie = st.tuples(home | anywhere, st.integers(-10, 30).map(lambda tenths: tenths / 10))
        attributes = {kind: st.sampled_from([p for p in KINDS[kind] if p != "m"]) for kind in own}
        drafts.append(
            Draft(
                name,
                draw(st.sampled_from([0, 0, 0, 0.55, 3.05])),
                draw(st.fixed_dictionaries({}, optional=headers)),
                [(kind, draw(st.dictionaries(attributes[kind], tie, max_size=2))) for kind in own],
                draw(st.lists(st.tuples(st.sampled_from(list(COMPARISONS)), home, tie), max_size=2)),
            )
        )
    return drafts


def check_feedback(drafts, log):
    assert max(Counter(event.id for event in log.progress).values()) == 1
    assert [event.time for event in log.events] == sorted(event.time for event in log.events)
    for draft in drafts:
        own = [event.id for event in log.progress if event.block == draft.name]
        assert (own[0], own[-1]) == (f"{draft.name}:start", f"{draft.name}:end")
        for n, (kind, _) in enumerate(draft.behaviours):
            passed = tuple(name.split(":")[2] for name in own if name.startswith(f"{draft.name}:x{n}:"))
            assert passed == KINDS[kind][: len(passed)]


def check_no_body_part_is_shared(drafts, times):
    uses = [
        (draft.header.get("characterId", "guide"), kind, times[f"{name}:start"], times[release])
        for draft in drafts
        for n, (kind, _) in enumerate(draft.behaviours)
        for name in [f"{draft.name}:x{n}"]
        for release in [f"{name}:{'relax' if 'relax' in KINDS[kind] else 'end'}"]
        if kind.startswith(EXCLUSIVE) and release in times
    ]
    for one, other in combinations(uses, 2):
        assert one[:2] != other[:2] or min(one[3], other[3]) - max(one[2], other[2]) < TOLERANCE


@settings(max_examples=150)
@given(drafts=timelines(cutting=False))
def test_every_accepted_constraint_holds_and_every_loss_is_reported(espeak, drafts):
    log = rush(espeak, *((draft.time, draft.xml()) for draft in drafts))
    times, warned = log.times, {event.id for event in log.events if isinstance(event, Warned)}
    check_feedback(drafts, log)
    check_no_body_part_is_shared(drafts, times)

    def gap(draft, point, other, offset):
        """A start that the block missed by a moment counts as its own."""
        start = times[f"{draft.name}:start"]
        point, other = (
            start if name.endswith(":start") and 0 < start - times[name] < 0.1 else times[name]
            for name in (point, other)
        )
        return point - other - offset

    for draft in drafts:
        for n, (_, ties) in enumerate(draft.behaviours):
            name = f"{draft.name}:x{n}"
            assert (f"{name}:end" in times) != (name in warned)
            for own, (other, offset) in () if name in warned else ties.items():
                assert abs(gap(draft, f"{name}:{own}", other, offset)) < TOLERANCE
        for n, (how, point, (other, offset)) in enumerate(draft.constraints):
            if f"{draft.name}:c{n}" not in warned:
                least, most = COMPARISONS[how]
                assert least - TOLERANCE < gap(draft, point, other, offset) < most + TOLERANCE


@settings(max_examples=150)
@given(drafts=timelines(cutting=True))
def test_every_block_starts_and_ends_once_whatever_cuts_it(espeak, drafts):
    log = rush(espeak, *((draft.time, draft.xml()) for draft in drafts))
    check_feedback(drafts, log)
    check_no_body_part_is_shared(drafts, log.times)
