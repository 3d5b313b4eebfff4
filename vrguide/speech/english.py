"""English years, dates, rulers' numbers, sums, units and abbreviations, in words."""

import re

from num2words import num2words

from vrguide.speech import numerals
from vrguide.speech.numerals import NUMBER_END, YEAR, YEAR_RANGE, stem_and_marks

_LONE_YEAR = re.compile(rf"{YEAR}{NUMBER_END}('?s)?\b")
_SUM = re.compile(r"([$£€])(\d+(?:[.,]\d+)*)")
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
# After one of these, or before a unit, four digits are an amount and not a year.
_COUNTING = re.compile(r"(some|nearly|almost|over|than|least)", re.IGNORECASE)
_COUNTED = re.compile(r"((kilo)?met(re|er)s|feet|miles|years|men|people|soldiers|kroner)\W*")
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_DAY = re.compile(r"([1-9]|[12]\d|3[01])(?:st|nd|rd|th)?")
_TITLES = {
    "Dr": "Doctor", "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "St": "Saint", "Prof": "Professor",
    "Mt": "Mount",
}  # fmt: skip
_RULERS = ("king", "queen", "pope", "emperor", "empress", "tsar", "duke", "prince")
_NUMBERED = ("war", "part", "chapter", "volume", "book", "act", "room", "hall", "phase", "period", "type")
_ABBREVIATIONS = {
    "e.g.": "for example", "i.e.": "that is", "vs.": "versus", "approx.": "approximately", "cf.": "compare",
}  # fmt: skip
_CLOSING = {"etc": "et cetera", "AD": "A-D", "A.D": "A-D", "BC": "B-C", "B.C": "B-C", "BCE": "B-C-E"}
_BEFORE_NUMBERS = {"c.": "circa", "ca.": "circa", "no.": "number"}
_UNITS = {
    "mm": "millimetre", "cm": "centimetre", "m": "metre", "km": "kilometre", "g": "gram", "kg": "kilogram",
    "m²": "square metre", "km²": "square kilometre", "m³": "cubic metre", "ha": "hectare",
}  # fmt: skip
_MEASURE = re.compile(rf"(.*\d)({'|'.join(_UNITS)})")


def cardinal(number: int) -> str:
    return str(num2words(number)).replace(",", "")


def ordinal(number: int) -> str:
    return str(num2words(number, to="ordinal")).replace(",", "")


def year(number: int) -> str:
    return str(num2words(number, to="year"))


def read(words: list[str]) -> list[str]:
    around = ["", "", *words, ""]
    return [_word(*around[at : at + 4]) for at in range(len(words))]


def _word(earlier: str, before: str, word: str, after: str) -> str:
    stem, marks = stem_and_marks(word)
    if stem in _TITLES and marks in ("", ".") and after[:1].isupper():
        return _TITLES[stem]
    if word.lower() in _BEFORE_NUMBERS and after[:1].isdigit():
        return _BEFORE_NUMBERS[word.lower()]
    if marks[:1] == "." and stem + "." in _ABBREVIATIONS:
        return _ABBREVIATIONS[stem + "."] + marks[1:]
    if stem in _CLOSING:
        goes_on = after[:1].islower() or after[:1].isdigit() or len(marks) > 1
        return _CLOSING[stem] + (marks.removeprefix(".") if goes_on else marks)
    if stem in _UNITS and before[-1:].isdigit():
        return _unit(before, stem) + marks
    if measure := _MEASURE.fullmatch(stem):
        return f"{numerals.with_ranges(measure[1], 'to')} {_unit(measure[1], measure[2])}{marks}"
    if said := _date(before, stem, "" if marks else after) or _numbered(earlier, before, stem):
        return said + marks
    if not (_COUNTING.fullmatch(before) or _COUNTED.fullmatch(after) or stem_and_marks(after)[0] in _UNITS):
        word = _LONE_YEAR.sub(_year, YEAR_RANGE.sub(_year_range, word))
    word = _SUM.sub(lambda sum: f"{sum[2]} {_CURRENCIES[sum[1]]}{'' if sum[2] == '1' else 's'}", word)
    return numerals.with_ranges(word, "to")


def _unit(amount: str, symbol: str) -> str:
    return _UNITS[symbol] + ("" if amount == "1" else "s")


def _date(before: str, stem: str, after: str) -> str:
    the = "" if before.lower() == "the" else "the "
    if date := numerals.ISO_DATE.fullmatch(stem):
        return f"{the}{ordinal(int(date[3]))} of {_MONTHS[int(date[2]) - 1]} {year(int(date[1]))}"
    if day := _DAY.fullmatch(stem):
        if stem_and_marks(after)[0] in _MONTHS:
            return f"{the}{ordinal(int(day[1]))} of"
        if before in _MONTHS:
            return ordinal(int(day[1]))
    return ""


def _numbered(earlier: str, before: str, stem: str) -> str:
    """Håkon IV, or World War II. "I" and "X" are more often themselves, so they need a title."""
    numeral = stem.removesuffix("'s")
    number = numerals.roman(numeral)
    if not (number and before[:1].isupper() and before.isalpha()):
        return ""
    if before.lower() in _NUMBERED:
        return cardinal(number) + stem[len(numeral) :]
    if numeral in ("I", "X") and earlier.lower() not in _RULERS:
        return ""
    return f"the {ordinal(number)}{stem[len(numeral) :]}"


def _year(match: re.Match[str]) -> str:
    words = year(int(match[1]))
    return re.sub("ys$", "ies", words + "s") if match[2] else words


def _year_range(match: re.Match[str]) -> str:
    first, link, last = match.groups()
    return f"{first} {'or' if link == '/' else 'to'} {numerals.last_year(first, last)}"
