import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from tests.site.samples import yard_site
from vrguide.app.check import check
from vrguide.typeface import borrowed, fonts, missing, sans, wrap
from vrguide.typeface.shaping import clusters, right_to_left, shape

FONT = sans(24, 500)
WELCOMES = (
    "Brønnen, Þórir, Größe, Łódź, Việt Nam, ŋŧđ",
    "Καλώς ήρθατε",
    "Добро пожаловать",
    "مرحبًا بكم، می\u200cخواهم",
    "ברוכים הבאים",
    "आपका स्वागत है",
    "আপনাকে স্বাগতম",
    "கோட்டைக்கு வருக",
    "కోటకు స్వాగతం",
    "ยินดีต้อนรับ",
    "សូមស្វាគមន៍",
    "欢迎来到城堡。歡迎",
    "お城へようこそ",
    "환영합니다",
)
MIXED = st.text(
    st.sampled_from("".join(WELCOMES) + "12()\u2067\u202e\u200d\n") | st.characters(), max_size=80
)


def glyphs(text):
    return [glyph for _, glyph, _, _ in shape(text, 500).glyphs]


def ink(text, font=FONT, **options):
    image = Image.new("L", (700, 100))
    ImageDraw.Draw(image).text((350, 50), text, 255, font, **options)
    return image


@pytest.mark.parametrize("text", WELCOMES)
def test_the_fonts_that_come_with_it_draw_every_letter_in_two_weights(text):
    assert missing(text) + borrowed(text) == ""
    assert 0 not in glyphs(text)  # OpenType's empty box
    plain, bold = (np.sum(ink(text, sans(24, weight), anchor="mm")) for weight in (400, 700))
    assert bold > 1.1 * plain > 0


def test_a_letter_that_no_font_has_is_named_once():
    assert missing("a\u0378b\u0378\n\u00ad") == "\u0378"  # which Unicode leaves unassigned


def test_a_missing_glyph_fails_the_check_at_its_row(tmp_path):
    site = yard_site(tmp_path)
    with (site / "texts.csv").open("a", encoding="utf-8") as texts:
        texts.write("ui.menu,,Brønnen Þórir Größe 城 \u0378\n")
    (problem,) = (row for row in check(str(site))["problems"] if "font" in row["message"])
    assert problem["severity"] == "error"
    assert "texts.csv row" in problem["where"]
    assert problem["message"].startswith("no font has U+0378.")


def test_hebrew_runs_leftwards_round_a_name_and_a_year_that_do_not():
    assert glyphs("אבג") == glyphs("ג") + glyphs("ב") + glyphs("א")
    year, name = glyphs("א12")[:2], glyphs("Ab")  # digits take the font of the letters before them
    assert glyphs("אAbב12") == year + glyphs("ב") + name + glyphs("א")
    assert year == glyphs("א1")[:1] + glyphs("א2")[:1]


def test_arabic_letters_join_and_a_hindi_vowel_goes_before_its_consonant():
    assert set(glyphs("ععع")).isdisjoint(glyphs("ع"))
    assert glyphs("कि")[-1] == glyphs("क")[0]


@pytest.mark.parametrize("anchor", ["la", "lm", "mm", "ma", "rs", "rd", "lt", "mb"])
def test_anchors_and_outlines_are_where_freetype_puts_them(anchor):
    theirs = ImageFont.truetype(fonts.bundled()[0], 24)
    ours, expected = (
        ink("Well, Þórir", font, anchor=anchor, stroke_width=2).getbbox() for font in (sans(24, 400), theirs)
    )
    assert ours == pytest.approx(expected, abs=2)


def test_japanese_breaks_between_characters_but_not_before_a_full_stop():
    text = "お城へようこそ。井戸を「見て」ください。"
    for width in range(80, 300, 12):
        lines = wrap(text, FONT, width)
        assert "".join(lines) == text
        assert not any(line[0] in "。」" or line[-1] == "「" for line in lines)


def test_every_line_of_an_arabic_paragraph_runs_leftwards():
    lines = wrap("مرحبا بكم في Sverresborg Trondheim الآن", FONT, 170)
    assert len(lines) > 2
    assert all(map(right_to_left, lines))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(MIXED)
def test_any_text_is_drawn_and_wrapped_with_no_letter_lost(text):
    def letters(words):
        return [each for each in words if not each.isspace() and each not in "\u200e\u200f"]

    lines = wrap(text, FONT, 400)
    assert letters("".join(lines)) == letters(text)
    for line in lines:
        ink(line, anchor="mm", stroke_width=1)
        assert FONT.getlength(line) < 400 + FONT.size or len(clusters(line)) == 1
