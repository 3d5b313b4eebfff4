"""The mouth shapes of a side file, as phonemes."""

from vrguide.bml.readers.attributes import as_number
from vrguide.bml.readers.nodes import Node
from vrguide.utterance import Span

# SmartBody's three sets of visemes, and ARPAbet, each with a sound that it stands for.
_PAIRS = """
    aa=ɑ ae=æ ah=ʌ ao=ɔ aw=a ax=ə ay=a b=b bmp=m ch=ʃ d=d dh=ð ee=i eh=ɛ er=ɜ ey=e f=f fv=f g=ɡ h=h hh=h
    ih=ɪ iy=i j=ʒ jh=ʒ k=k kg=k l=l m=m n=n ng=ŋ oh=o oo=u open=ɑ ow=o oy=ɔ p=p pbm=m r=ɹ s=s sh=ʃ shch=ʃ
    t=t tback=k th=θ troof=t tteeth=θ uh=ʊ uw=u v=v w=w wide=i y=j z=z zh=ʒ
"""
SOUNDS = dict(pair.split("=") for pair in _PAIRS.split())
SILENCES = ("_", "sil", "pau", "x")
_LEAST_PEAK = 0.3


def read_lips(root: Node) -> list[tuple[Node, Span]]:
    """Each <lips> that has times, with its viseme in lower case."""
    timed = ((node, as_number(node.get("start")), as_number(node.get("end"))) for node in root.named("lips"))
    return [
        (node, Span(node.get("viseme").lower(), start, end))
        for node, start, end in timed
        if start is not None and end is not None
    ]


def read_curves(root: Node) -> list[tuple[Node, Span]]:
    """A span for each peak of a viseme's curve, between the times at which it is half way up."""
    spans = []
    for node in (curve for curves in root.named("curves") for curve in curves.named("curve")):
        if (viseme := node.get("name").lower()) in SOUNDS:
            numbers = [as_number(word) or 0.0 for word in node.text.split()]
            keys = list(zip(numbers[::4], numbers[1::4], strict=False))
            spans += [
                (node, Span(viseme, (before[0] + peak[0]) / 2, (peak[0] + after[0]) / 2))
                for before, peak, after in zip(keys, keys[1:], keys[2:], strict=False)
                if peak[1] >= max(before[1], after[1], _LEAST_PEAK)
            ]
    return spans


def as_phonemes(visemes: list[Span]) -> tuple[Span, ...]:
    """In order, and none over another."""
    phonemes: list[Span] = []
    for viseme in sorted(visemes, key=lambda span: span.start + span.end):
        start = max(viseme.start, phonemes[-1].end if phonemes else 0.0)
        if viseme.text in SOUNDS and viseme.end > start:
            phonemes.append(Span(SOUNDS[viseme.text], start, viseme.end))
    return tuple(phonemes)
