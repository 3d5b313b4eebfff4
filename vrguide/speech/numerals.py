"""How numbers are written, in any language whose reading we know."""

import re

YEAR = r"(?<![\d$£€])(?<!\d[.,:])(1\d{3}|20\d\d)"
NUMBER_END = r"(?![\d%°]|[.,:]\d)"
YEAR_RANGE = re.compile(rf"{YEAR}([-—/])(\d{{4}}|\d\d?){NUMBER_END}(?![-/]\d)")
ISO_DATE = re.compile(r"(1\d{3}|20\d\d)-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
MARKS = ".,;:!?"
_ROMAN = re.compile(r"(X{0,2})(IX|IV|V?I{0,3})")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_SPAN = re.compile(r"(?<![\d-])(\d{1,6})-(\d{1,6})(?![\d-])")


def stem_and_marks(word: str) -> tuple[str, str]:
    stem = word.rstrip(MARKS)
    return stem, word[len(stem) :]


def roman(word: str) -> int:
    """1 to 29, as rulers are numbered; else 0."""
    match = _ROMAN.fullmatch(word)
    return 10 * len(match[1]) + _ROMAN_UNITS.index(match[2]) if match else 0


def last_year(first: str, last: str) -> str:
    """The end of a range as it is said: 83 after 1182, but 1202 after 1201."""
    if len(last) < len(first):
        last = first[: -len(last)] + last
        return last[2:] if last[2] != "0" else last
    return last


def with_ranges(word: str, link: str) -> str:
    """A dash between numbers is read as `link`. So is a hyphen, if they rise."""
    word = _SPAN.sub(lambda span: f"{span[1]}—{span[2]}" if int(span[1]) < int(span[2]) else span[0], word)
    return re.sub(r"(?<=\d)—(?=\d)", f" {link} ", word)
