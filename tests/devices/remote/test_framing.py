from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.errors import InputError
from vrguide_devices.remote.framing import MOST_BLOCK_BYTES, MOST_LINE_BYTES, Command, Document, Framer

DOCUMENTS = [
    '<bml id="a"/>',
    "<bml>\n  <speech>Þetta er skáli 👩‍🔧\nquit\n</speech>\n</bml >",
    '<?xml version="1.0"?>\n<!-- <act> -->\n<act><bml><![CDATA[</act>]]><!-- </act> --></bml></act>',
    """<sbm:event message="a > b/>" other='"'/>""",
    '<script><script a="/"></script><scripts/></script>',
    '<bml id="mismatched"><head></BML>',
    '<bml id="unclosed quote><head/></bml>',
]
MESSAGES = [*map(Document, DOCUMENTS), Command("poses 30"), Command("interrupt blå <x>")]


def frame(data, cuts=(), last=False):
    framer, found = Framer(), []
    edges = [0, *sorted(cuts), len(data)]
    for start, end in pairwise(edges):
        framer.feed(data[start:end])
        found += iter(framer.take, None)
    return found + list(iter(lambda: framer.take(last=last), None))


@given(
    st.lists(st.sampled_from(MESSAGES), max_size=5), st.sampled_from(["\n", "\r\n", "\n\n \ufeff"]), st.data()
)
def test_messages_are_found_wherever_the_stream_is_split(messages, between, draw):
    data = "".join(message.text + between for message in messages).encode()
    assert frame(data, draw.draw(st.lists(st.integers(0, len(data))))) == messages
    assert frame(data, range(len(data))) == messages


@given(st.lists(st.sampled_from([*"<>/a \"'\n.é", "<a", "</a>", "<!--", "-->", "<![CDATA[", "]]>", "\n.\n"])))
def test_nonsense_is_cut_in_the_same_places_whole_or_byte_by_byte(pieces):
    data = "".join(pieces).encode()
    assert frame(data, last=True) == frame(data, range(len(data)), last=True)


def test_blocks_need_no_line_end():
    assert frame(b"<a/><b></b>") == [Document("<a/>"), Document("<b></b>")]


def test_a_full_stop_or_the_end_of_the_stream_ends_an_unfinished_block():
    assert frame(b"<bml><!-- oops\n.\nhelp\n") == [Document("<bml><!-- oops"), Command("help")]
    assert frame(b"<bml><head/>") == []
    assert frame(b"<bml><head/>", last=True) == [Document("<bml><head/>")]
    assert frame(b"<bml/>\n<!-- the end -->", last=True) == [Document("<bml/>")]


def test_a_block_saved_on_windows_is_understood():
    assert frame("<speech>blåbær</speech>".encode("cp1252")) == [Document("<speech>blåbær</speech>")]


@pytest.mark.parametrize(
    "data",
    [b"x" * (MOST_LINE_BYTES + 1), b"<bml>" + b" " * MOST_BLOCK_BYTES, b"<!--" + b"-" * MOST_BLOCK_BYTES],
)
def test_a_message_without_end_is_refused_at_the_limit(data):
    with pytest.raises(InputError, match="bytes"):
        frame(data)
