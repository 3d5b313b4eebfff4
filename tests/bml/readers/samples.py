"""Short ways to write a block and to get at what is read of it."""

from vrguide.bml.block import CORE
from vrguide.bml.readers.text import read_bml


def core(content, attributes='id="b"'):
    return f'<bml xmlns="{CORE}" {attributes}>{content}</bml>'


def draft(content):
    return f'<bml id="b">{content}</bml>'


def act(content):
    return f"<act><bml>{content}</bml></act>"


def blocks(text, **options):
    """Of a text that gives no warning."""
    reading = read_bml(text, **options)
    assert reading.warnings == ()
    return reading.blocks


def behaviour(text, at=0, **options):
    (block,) = blocks(text, **options)
    return block.behaviours[at]


def action(text, **options):
    return behaviour(text, **options).action


def written(relations):
    """Such as `g:stroke = s:m+0.2`."""

    def shown(moment):
        return f"{moment}{moment.offset:+g}" if moment.offset else str(moment)

    return [f"{shown(one.first)} {'=' if one.equal else '<='} {shown(one.second)}" for one in relations]


def times(text):
    (block,) = blocks(text)
    return written(block.relations())


def faults(reading):
    return [(warning.id, warning.type, warning.refused) for warning in reading.warnings]
