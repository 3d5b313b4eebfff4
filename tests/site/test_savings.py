"""Each way of saving the spreadsheet or typing site.toml reads like the clean file, or names the cause."""

import io
import os
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.errors import InputError
from vrguide.site.reader import examine_site, read_site
from vrguide.site.spreadsheet import id_in, number, read_sheet


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("yard"), tmp_path / "yard"))


def retype(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def zipped(name, text):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"The Yard"', "“The Yard”", "line 2: `name = “The Yard”` is not valid TOML: it has curly quotes"),
        ('"The Yard"', "The Yard", "a text has no quotes"),
        ("name = ", "name: ", "a colon"),
        ("name = ", "name\xa0= ", "non-breaking space"),
        ("inner = 2.0", "inner = 2,5", "decimal comma"),
        ("inner = 2.0", "inner = 2 m", "has a unit"),
        ("[-10, 0, 10]", "[\u201310, 0, 10]", "dash for a minus"),
        ("[-10, 0, 10]", "[-10; 0; 10]", "semicolons"),
        ("ordered = true", "ordered = TRUE", "lower case"),
        ("tours.level", "tours.trinnløs", "Put the name in quotes"),
        ("tours.level", "tours.full", "it is there twice"),
        ('"yard.glb"', '"models\\yard.glb"', "it has a backslash"),
        ('"yard.glb"', '"models\\tower.glb"', "model: the backslash .* is misread"),
        ("[[features]]", "[[Features]]", 'Features: it is also written "features"'),
        ("format = 1", "{\\rtf1 format = 1", "word processor"),
    ],
)
def test_a_slip_in_site_toml_is_named(folder, old, new, cause):
    retype(folder / "site.toml", old, new)
    with pytest.raises(InputError, match=cause):
        read_site(folder)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Excel file .* or one with a password"),
        (zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), "OpenDocument"),
        (zipped("Index/Document.iwa", ""), "Numbers file"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"id;text_en\npump;#NAVN?", r"row 2, column text_en: it holds #NAVN\?"),
    ],
    ids=["xls", "ods", "numbers", "html", "formula"],
)
def test_a_spreadsheet_that_cannot_be_used_is_named_for_what_it_is(folder, data, cause):
    (folder / "texts.csv").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_site(folder)


def test_saving_the_spreadsheet_under_another_suffix_is_noticed(folder):
    shutil.copy2(folder / "texts.csv", folder / "Texts.xlsx")
    assert read_site(folder)[1] == []
    os.utime(folder / "texts.csv", (0, 0))
    assert 'Write texts = "Texts.xlsx"' in read_site(folder)[1][0].remedy
    (folder / "texts.csv").unlink()
    with pytest.raises(InputError, match=r"no such file, but there is Texts\.xlsx"):
        read_site(folder)


def test_garbled_letters_are_pointed_out(folder):
    retype(folder / "texts.csv", "Åse", "Åse".encode().decode("cp1252"))
    (warning,) = read_site(folder)[1]
    assert (warning.where.endswith("row 2, column text_en"), "garbled" in warning.cause) == (True, True)


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ('id,text_en,x,y\npump,P.,"1,200",3', True),
        ("id;text_en;x;y\npump;P.;1.200;3,5", True),
        ("id;text_en;x;y\npump;P.;1,200;3", False),
        ('id,text_en,x,y\npump,P.,"1,200","3,5"', False),
    ],
)
def test_a_mark_that_may_stand_between_thousands_is_pointed_out(folder, text, doubted):
    (folder / "texts.csv").write_text(text)
    assert any("could mean 1200" in problem.cause for problem in examine_site(folder)[1]) == doubted


@given(
    st.integers(-(10**10), 10**10),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", ".")]),
)
def test_numbers_read_alike_in_every_country(hundredths, marks):
    written = f"{hundredths / 100:,.2f}".translate(
        {ord(","): marks[0], ord("."): marks[1], ord("-"): "\u2212"}
    )
    assert number(written) == hundredths / 100


def test_the_visible_sheet_of_texts_is_the_one_that_is_read():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "donor", "year", "price"])
    old, tab = book.create_sheet("Old"), book.create_sheet("Texts")
    old.append(["id", "title_en", "text_en", "notes"])
    old.sheet_state = "hidden"
    for row in (["ID"], ["Id", "Text (EN)"], ["Old well", "One._x000D_\nTwo."], [7.0, 1183]):
        tab.append(row)
    book.save(file)
    rows = read_sheet(Path("texts.xlsx"), file.getvalue(), "id").rows
    assert {id_in(row.cells["id"]): row.cells["text_en"] for row in rows} == {
        "old_well": "One. Two.",
        "7": "1183",
    }


def test_a_row_with_no_id_is_pointed_out_only_if_it_has_words(folder):
    retype(folder / "texts.csv", "text_en\n", "text_en,length\n,,,letters\n,,Whose am I?\n")
    assert [problem.where[-5:] for problem in read_site(folder)[1]] == ["row 3"]
