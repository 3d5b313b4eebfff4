"""The curator's spreadsheet of questions."""

import openpyxl
import pytest

from tests.site.samples import yard_site
from vrguide.errors import InputError
from vrguide.site.reader import read_site

HEAD = "feature,question_en,answer_en\n"
ROWS = [
    ["Feature", "Question EN", "Answer EN"],
    ["PUMP", "Who was Åse? The cook | Åse", "A cook, [here](pump)."],
]


def as_csv(folder):
    text = "Visitors ask\r\n\r\n" + "".join(";".join(row) + "\r\n" for row in ROWS)
    (folder / "Questions.CSV").write_bytes(text.encode("cp1252"))


def as_xlsx(folder):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(folder / "questions.xlsx")


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_it_is_found_and_read_as_people_save_it(tmp_path, save):
    save(folder := yard_site(tmp_path))
    site, warnings = read_site(folder)
    (entry,) = site.questions.entries
    assert (entry.feature, entry.answer, warnings) == ("pump", "A cook, [here](pump).", [])
    assert entry.wordings == ("Who was Åse?", "The cook", "Åse")


def test_every_fault_is_named_with_its_row(tmp_path):
    folder = yard_site(tmp_path)
    rows = ["pmup,Why?,So.", "pump,,So.", ",Why?,", "pump,Why?,[So](nowhere).", f"pump,Why?,{'x' * 2001}"]
    (folder / "questions.csv").write_text(HEAD + "\n".join(rows))
    with pytest.raises(InputError) as raised:
        read_site(folder)
    lines = sorted(str(raised.value).splitlines())
    causes = ['mean "pump"', "has no question", "has no answer", 'no "nowhere"', "2000 characters"]
    for row, (line, cause) in enumerate(zip(lines, causes, strict=True), 2):
        assert f"questions.csv row {row}" in line
        assert cause in line
