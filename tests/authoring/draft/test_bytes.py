"""An edit changes what was edited, and no other byte."""

import copy
import csv
import io
import tomllib
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from vrguide.authoring.draft import settings, sheets
from vrguide.authoring.draft.draft import Draft
from vrguide.authoring.draft.merging import merge
from vrguide.errors import InputError
from vrguide.files import decode

SHEET = "Tekster, 2. utkast\r\n\r\nID;Title EN;text_en;notes\r\n"
SHEET += 'pump;"Brønn";"One.\nTwo";\r\n;;;\r\nwall;Mur;Høy;keep\r\n'
SETTINGS = '''# The yard
format = 1
visitor.position = [0, 0, 0]
note = """
[not.a.table]
# nor a comment"""

# The first
[[features]]
id = "gate"  # by the road
location = [
[0, 5, 30], # the tower
[0, 0, 33],
]
[[features.activation]]
inner = 2

# Between them
[tours.'a ] b']
features = ["gate", 'well']

[[features]]
id = "well"
activation = [{ position = [1, 2, 3], inner = 2.5 }]
'''


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_files_keep_their_encoding_line_ends_and_layout(folder, contents, encoding):
    toml = "# Gården\r\n" + (folder / "site.toml").read_text().replace("\n", "\r\n")
    (folder / "site.toml").write_bytes(toml.encode(encoding))
    (folder / "texts.csv").write_bytes(SHEET.encode(encoding))
    before, draft = contents(), Draft(folder)
    times = [file.stat().st_mtime_ns for file in (folder, *folder.iterdir())]
    draft.set(("features", "pump", "guide"), [(4.5, 0.0, 9.5)])
    draft.set_cell("pump", "text_en", draft.cell("pump", "text_en"))
    draft.save()
    assert (contents(), [file.stat().st_mtime_ns for file in (folder, *folder.iterdir())]) == (before, times)
    draft.set(("features", "PUMP", "Guide", 0), (5, 0, 9.5))
    draft.set_cell("wall", "text_en", "Høy; grå")
    draft.save()
    assert contents() == {
        "site.toml": toml.replace("[4.5, 0,", "[5, 0,").encode(encoding),
        "texts.csv": SHEET.replace("Høy", '"Høy; grå"').encode(encoding),
    }


def test_a_letter_that_the_encoding_lacks_brings_utf_8_with_a_mark():
    data = sheets.changed(Path("t.csv"), SHEET.encode("cp1252"), {"wall": {"title_en": "Čáhci"}})
    assert data == SHEET.replace("Mur", "Čáhci").encode("utf-8-sig")


def test_a_comment_stays_with_the_table_below_it():
    changes = [(("features", "gate"), None), (("tours", "new"), {"ordered": True})]
    text = settings.changed(SETTINGS.encode(), changes).decode()
    assert '# nor a comment"""\n\n# Between them\n[tours.' in text
    assert "'well']\n\n[tours.new]\nordered = true\n\n[[features]]" in text


def places(value, keys=()):
    """Every setting, and a new one in each table."""
    if isinstance(value, dict):
        yield (*keys, "néw key")
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*keys, key)
        if isinstance(each, dict | list):
            yield from places(each, (*keys, key))


def without_empties(value):
    if isinstance(value, list):
        return [without_empties(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {key: kept for key, each in value.items() if (kept := without_empties(each)) not in ({}, [])}


values = st.recursive(
    st.integers(2, 9) | st.booleans() | st.text("a\"'\\\n[]#e\x1bø", max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "b.c"]), inner),
    max_leaves=3,
)


@given(st.data())
def test_settings_read_back_as_they_were_set(data):
    file, expected = SETTINGS.encode(), tomllib.loads(SETTINGS)
    for _ in range(4):
        keys, value = data.draw(st.sampled_from([*places(expected)])), data.draw(st.none() | values)
        holder = expected = copy.deepcopy(expected)
        for key in keys[:-1]:
            holder = holder[key]
        if isinstance(holder, list) and isinstance(holder[keys[-1]], dict) and value is not None:
            value = {"a": value}
        holder[keys[-1]] = value
        if value is None:
            del holder[keys[-1]]
        file = settings.changed(file, [(keys, value)])
        found = tomllib.loads(file.decode())
        assert without_empties(found) == without_empties(expected)
        expected = found


@given(
    st.text("=+-@' \t\n\",;1aø", max_size=6),
    st.sampled_from(["pump", "new"]),
    st.sampled_from(["notes", "text_de"]),
)
def test_a_cell_reads_back_as_it_was_set_and_is_never_a_formula(text, row, heading):
    data = sheets.changed(Path("t.csv"), SHEET.encode(), {row: {heading: text}})
    cells = sheets.cells_of(Path("t.csv"), data)
    assert (cells[row].get(heading, ""), cells["wall"]["notes"]) == (text, "keep")
    for written, separator in ((data, ";"), (sheets.new_sheet([["id"], [text]]), ",")):
        for cell in (
            c for line in csv.reader(io.StringIO(decode(written)), delimiter=separator) for c in line
        ):
            assert (
                not cell.lstrip().startswith(("=", "+", "-", "@")) or cell[1:].replace(",", "", 1).isdigit()
            )


def test_a_workbook_keeps_its_formats_formulas_and_other_sheets(folder):
    book = openpyxl.Workbook()
    book.active.append(["Notes for translators"])
    tab = book.create_sheet("Texts")
    for row in (
        ["Title"],
        ["id", "title_en", "text_en", "n"],
        ["pump", "P", "Old.", "=LEN(C3)"],
        ["wall", "W", "", "=LEN(C4)"],
    ):
        tab.append(row)
    tab["C3"].font, tab.column_dimensions["C"].width = Font(bold=True), 80
    book.save(folder / "texts.xlsx")
    before = zipfile.ZipFile(io.BytesIO((folder / "texts.xlsx").read_bytes()))
    draft = Draft(folder)
    draft.set(("texts",), "texts.xlsx")
    draft.set_cell("pump", "text_en", "=1+1 <is> two")
    draft.set_cells("garden", {"text_en": "Leeks.", "text_nb": "Purre."})
    draft.remove_row("wall")
    with pytest.raises(InputError, match="cell D3: it is worked out by a formula"):
        draft.set_cell("pump", "n", "7")
    draft.save()
    tab = openpyxl.load_workbook(folder / "texts.xlsx")["Texts"]
    assert [[cell for cell in row if cell] for row in tab.iter_rows(min_row=2, values_only=True)] == [
        ["id", "title_en", "text_en", "n", "text_nb"],
        ["pump", "P", "=1+1 <is> two", "=LEN(C3)"],
        ["=LEN(C4)"],
        ["garden", "Leeks.", "Purre."],
    ]
    assert (tab["C3"].data_type, tab["C3"].font.bold, tab.column_dimensions["C"].width) == ("s", True, 80)
    with zipfile.ZipFile(folder / "texts.xlsx") as after:
        assert [n for n in before.namelist() if before.read(n) != after.read(n)] == [
            "xl/worksheets/sheet2.xml"
        ]
    assert draft.site.story("garden", "en") == "Leeks."


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["pump", "wall", "new"]), st.sampled_from(["notes", "text_de"]), st.booleans()
        ),
        max_size=5,
    )
)
def test_a_merge_keeps_every_change_or_names_it_as_a_clash(changes):
    path, base = Path("t.csv"), SHEET.encode()
    sides = {"mine": base, "theirs": base}
    for row, heading, mine in changes:
        side = "mine" if mine else "theirs"
        sides[side] = sheets.changed(path, sides[side], {row: {heading: side}})
    merged = merge(path, base, **sides)
    for row, heading, mine in changes:
        clash = (row, heading, not mine) in changes
        found = [sheets.cells_of(path, data)[row][heading] for data in (merged.mine, merged.theirs)]
        assert found == (["mine", "theirs"] if clash else ["mine" if mine else "theirs"] * 2)
        assert (f"t.csv, row {row}, column {heading}" in merged.clashes) == clash
