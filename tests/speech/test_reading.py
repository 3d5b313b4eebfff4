"""Expected forms are those of each language's usage, not of our output."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from vrguide.site.story import sentences
from vrguide.speech import norwegian
from vrguide.speech.languages import in_language
from vrguide.speech.script import script
from vrguide.utterance import Line


def read(text, language, pronunciations=()):
    said = script(Line(text, language, pronunciations=pronunciations))
    return " | ".join(" ".join((each.ipa or each.text) + each.pause for each in one) for one in said)


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("I 1183 kom han", "I elleve åtti-tre kom han."),
        ("1030, 1200, 1905, 2016", "ti tretti, tolv hundre, nitten hundre og fem, to tusen og seksten."),
        ("år 1000", "år tusen."),
        ("1182–83", "elleve åtti-to til åtti-tre."),
        ("på 1100-tallet og 1930-tallet", "på elleve hundre-tallet og nitten tretti-tallet."),
        ("Den 17. mai 1814", "Den syttende mai atten fjorten."),
        ("17.05.1814", "syttende mai atten fjorten."),
        ("21.–23. juni", "tjue-første til tjue-tredje juni."),
        ("det 12. årh. var over", "det tolvte århundre var over."),
        ("Han ble 30. Så døde han", "Han ble tretti. | Så døde han."),
        ("kong Håkon 4. Håkonsson", "kong Håkon den fjerde Håkonsson."),
        ("Olav V kom", "Olav den femte kom."),
        ("1250 mann", "ett tusen to hundre og femti mann."),
        ("12 500 kr", "tolv tusen fem hundre kroner."),
        ("10\u00a0000 m", "ti tusen meter."),
        ("2 000 050 eller 1.500", "to millioner og femti eller ett tusen fem hundre."),
        ("ca. 2,5 km, dvs. 6-7 min", "cirka to komma fem kilometer, det vil si seks til sju min."),
        ("5m, 40 m² og 3 %", "fem meter, førti kvadratmeter og tre prosent."),
        ("bl.a. Sverre osv. Så kom han", "blant annet Sverre og så videre. | Så kom han."),
        ("500 f.Kr. kom de", "fem hundre før Kristus kom de."),
        ("kl. 14.30 ved St. Olav", "klokka fjorten tretti ved sankt Olav."),
    ],
)
@pytest.mark.parametrize("language", ["nb", "no-NO"])
def test_norwegian_is_read_as_a_guide_would(written, spoken, language):
    assert read(written, language) == spoken


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("on 17 May 1814", "on the seventeenth of May eighteen fourteen."),
        ("the 1st May, or May 22nd.", "the first of May, or May twenty-second."),
        ("1814-05-17", "the seventeenth of May eighteen fourteen."),
        ("Henry VIII's wife and King Olav I", "Henry the eighth's wife and King Olav the first."),
        ("Then I saw World War II", "Then I saw World War two."),
        ("AD 1030, St Olav, etc. came", "A-D ten thirty, Saint Olav, et cetera came."),
        ("1m, 6-7 m and 1250 m²", "1 metre, 6 to 7 metres and 1250 square metres."),
    ],
)
def test_english_dates_and_rulers_are_read_as_a_guide_would(written, spoken):
    assert read(written, "en") == spoken


@given(st.integers(2, 99))
def test_norwegian_numbers_agree_with_an_independent_library(number):
    own = norwegian.cardinal(number).replace("-", "").replace("é", "e").replace("sju", "syv")
    assert own == num2words(number, lang="no")


def test_a_list_takes_genitives_and_respellings_before_any_rule():
    names = (("Sverre", "svˈarrə"), ("NTNU", "~en te en u"), ("m.m.", "~med mere"))
    said = read("Sverres menn (NTNU) m.m. kom", "nb", names)
    assert said == "svˈarrəs menn, en te en u, med mere. | kom."


def test_a_short_form_does_not_end_a_caption():
    text = "Her bodde bl.a. Sverre, dvs. Kongen. Ca. 1190 kom han."
    assert [len(sentence.words) for sentence in sentences(text)] == [6, 4]


def test_a_language_finds_its_nearest_entry():
    table = {"en-gb": 1, "en": 2, "no": 3}
    assert [in_language(table, code) for code in ("en_GB", "en-US", "nb", "de")] == [1, 2, 3, None]
