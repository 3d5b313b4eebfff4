from dataclasses import replace
from itertools import permutations

import pytest

from tests.tablet.hill import GOOD, SITE, Hand, middle
from vrguide.site.site import Text
from vrguide.talk import Talk, Turn
from vrguide.wishes import Ask, Consent, Listen


def new_buttons(hand, before):
    """The middles of those that `before` lacked, from the top."""
    known = {(sprite.left, sprite.top) for sprite in before}
    new = [sprite for sprite in hand.sprites if (sprite.left, sprite.top) not in known]
    return sorted((s.left + s.pixels.shape[1] / 2, s.top + s.pixels.shape[0] / 2) for s in new)


@pytest.mark.parametrize("size", [(1280, 800), (600, 900)])
def test_two_touches_speak_a_third_ends_it_and_a_touch_takes_the_walk(size):
    hand = Hand(replace(GOOD, can_hear=True), size)
    shut, layout, asking = hand.sprites, hand.layout, hand.tablet.asking
    assert not any(a.holds(b[:2]) for a, b in permutations([layout.ask, layout.map, *layout.buttons], 2))
    hand.tap(middle(layout.ask))
    hand.tap(new_buttons(hand, shut)[0])
    hand.show(replace(hand.status, talk=Talk(Turn.LISTENING)))
    hand.tap(middle(layout.ask))
    hand.show(replace(hand.status, talk=Talk(offer="gate")))
    hand.tap(new_buttons(hand, shut)[0])
    assert asking.take_wishes() == (Listen(), Listen(), Consent())
    assert asking.take_wishes() == ()


def test_she_picks_a_question_and_a_touch_beside_the_sheet_only_shuts_it():
    hand = Hand(site=replace(SITE, texts={("gate", "en"): Text("The gate", "It was shut.", "row")}))
    shut = hand.sprites
    hand.tap(middle(hand.layout.ask))
    hand.tap(middle(hand.layout.map))
    assert (hand.tablet.page, new_buttons(hand, shut)) == ("camera", [])
    hand.tap(middle(hand.layout.ask))
    hand.tap(*new_buttons(hand, shut))
    assert hand.tablet.asking.take_wishes() == (Ask("The gate"),)
