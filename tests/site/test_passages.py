"""Evidence labels in texts, and the settings for labels, objects, lights and fog."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.site.samples import yard_site
from tests.support.manual import examples
from vrguide.app.loading import find_site
from vrguide.evidence import Claim, Kind
from vrguide.site.passages import labelled_sentences, without_labels
from vrguide.site.problems import SiteError
from vrguide.site.reader import read_site
from vrguide.site.story import sentences

DIG, SAGA, GUESS = Claim(Kind.FOUND, "Dig, 1938"), Claim(Kind.RECORDED, "Saga"), Claim(Kind.CONJECTURE)


def claims_of(text):
    return dict(labelled_sentences(*without_labels(text)[:2]))


def read_with(folder, toml, *changes):
    return read_site(yard_site(folder, ("site.toml", "[tours.full]", f"{toml}\n[tours.full]"), *changes))


def test_a_passage_runs_to_its_closing_tag_the_next_label_or_the_end():
    text = (
        "Look. [Found: Dig,\n1938] It is [g0] deep [/g0]. [The well](well) is old [/FOUND]. Come. "
        "[recorded:Saga]He fell, [conjecture] perhaps at night. It rained."
    )
    assert claims_of(text) == {
        "It is deep.": (DIG,),
        "The well is old.": (DIG,),
        "He fell, perhaps at night.": (SAGA, GUESS),
        "It rained.": (GUESS,),
    }


def test_a_link_on_the_word_found_is_no_label():
    assert without_labels("It was [found](well) here.") == ("It was [found](well) here.", [], [])


WORDED = st.sampled_from(["It fell.", "See [the old well](well)!", "[g0] You [/g0] know.", "Å, ja?"])
LABELS = st.sampled_from([None, DIG, SAGA, GUESS])


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.tuples(WORDED, LABELS), max_size=6), st.sampled_from(["", " "]))
def test_labels_change_no_word_and_fall_on_just_their_sentences(rows, gap):
    marked = " ".join(f"[{c.kind}: {c.source}]{gap}{text}{gap}[/{c.kind}]" if c else text for text, c in rows)
    plain, spans, strays = without_labels(marked)
    assert (plain, strays) == (" ".join(text for text, _ in rows), [])
    assert list(labelled_sentences(plain, spans)) == [(sentences(t)[0].text, (c,)) for t, c in rows if c]


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.sampled_from(["[found", "]", "[/found]", "[", ":", " ", "(", ")", "A.", "[g0]", "\n"])))
def test_any_muddle_of_brackets_labels_only_sentences_that_are_spoken(pieces):
    plain, spans, _ = without_labels("".join(pieces))
    assert {text for text, _ in labelled_sentences(plain, spans)} <= {each.text for each in sentences(plain)}


def test_objects_lights_and_fog_are_read_and_become_targets(tmp_path):
    site, warnings = read_with(
        tmp_path,
        '[[objects]]\nid = "Chest"\nmodel = "a.glb"\nposition = [1, 0, 5]\nturn = 90\nselectable = true\n'
        '[[lights]]\nid = "lamp"\nposition = [0, 2, 5]\ncolour = "#FF0033"\n'
        "[sky]\nfog_distance = 40\nfog_colour = [1, 0.5, 0]",
        ("texts.csv", "(garden)", "(lamp)"),
    )
    assert site.objects["chest"].yaw == pytest.approx(math.pi / 2)
    assert (site.lights["lamp"].colour, site.sky.fog_colour) == ((1, 0, 0.2), (1, 0.5, 0))
    assert site.targets()["chest"] == (1, 0, 5)
    assert [each.cause for each in warnings] == [
        'visitors can point at "chest", but there is no en text for it'
    ]


def test_every_mistake_is_named_with_its_place(tmp_path):
    toml = (
        '[[objects]]\nid = "pump"\nmodel = "a.glb"\nposition = [1, 0, 5]\nscale = 0\nperiods = ["later"]\n'
        '[[lights]]\nid = "lamp"\nposition = [0, 2, 5]\ncolour = "red"\nreach = nan\n'
        '[[evidence]]\nid = "a"\nkind = "fuond"\nabove = 2\nbelow = 1\n[[evidence]]\nid = "b"\nkind = "found"'
    )
    with pytest.raises(SiteError) as refusal:
        read_with(tmp_path, toml, ("texts.csv", "It froze", "[/recorded] It froze"))
    assert {each.where.rpartition(", ")[2] for each in refusal.value.problems} == {
        *("objects[1].id", "objects[1].scale", "objects[1].periods", "lights[1].colour", "lights[1].reach"),
        *("evidence[1].kind", "evidence[1].below", "evidence[2].source", "column text_en"),
    }
    assert 'Did you mean "found"?' in str(refusal.value)


def test_the_manuals_examples_are_read_without_a_warning(tmp_path):
    toml = examples("docs/objects.md", "toml")[0] + examples("docs/evidence.md", "toml")[0]
    rows = f"bucket,The bucket,It leaks.\n{examples('docs/evidence.md', 'csv')[0].splitlines()[1]}\n"
    wall = (Path(__file__).parent / "yard/texts.csv").read_text(encoding="utf-8").splitlines()[-1]
    site, warnings = read_with(tmp_path, toml, ("texts.csv", wall, rows))
    assert warnings == []
    said = sentences(site.story("wall", "en"))
    assert [len(site.evidence.of_sentence(each.text, "en")) for each in said] == [0, 1, 1, 0]


def test_sverresborg_is_labelled_alike_in_both_languages_and_in_every_period():
    site, _ = find_site(None)

    def kinds(feature, language):
        said = sentences(site.story(feature, language))
        return [[claim.kind for claim in site.evidence.of_sentence(each.text, language)] for each in said]

    for feature in site.features:
        assert kinds(feature, "en") == kinds(feature, "nb")
        assert sum(map(bool, kinds(feature, "en"))) > len(kinds(feature, "en")) / 2
    assert all(site.evidence.parts_in(period)[0].everything for period in site.periods)
    assert all(site.story(part.id, "nb") and part.claim.source for part in site.evidence.parts)
    assert not any("[found" in entry.answer for entry in site.questions.entries)
