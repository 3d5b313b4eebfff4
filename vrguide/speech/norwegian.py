"""Norwegian (Bokmål) numbers, years, dates, units and abbreviations, in words.

Compound numbers keep a hyphen, which gives each part its stress in eSpeak's rules.
"""

import re

from vrguide.speech import numerals
from vrguide.speech.numerals import NUMBER_END, YEAR, YEAR_RANGE, stem_and_marks

_SMALL = (
    "null", "én", "to", "tre", "fire", "fem", "seks", "sju", "åtte", "ni", "ti", "elleve", "tolv", "tretten",
    "fjorten", "femten", "seksten", "sytten", "atten", "nitten",
)  # fmt: skip
_TENS = ("", "", "tjue", "tretti", "førti", "femti", "seksti", "sytti", "åtti", "nitti")
_ORDINALS = {
    "én": "første", "to": "andre", "tre": "tredje", "fire": "fjerde", "fem": "femte", "seks": "sjette",
    "åtte": "åttende", "elleve": "ellevte", "tolv": "tolvte", "tjue": "tjuende", "hundre": "hundrede",
    "null": "nullte", "million": "millionte", "millioner": "millionte",
}  # fmt: skip
_MONTHS = (
    "januar", "februar", "mars", "april", "mai", "juni",
    "juli", "august", "september", "oktober", "november", "desember",
)  # fmt: skip
_RULERS = ("kong", "dronning", "pave", "keiser", "hertug", "prins", "tsar")
_NUMBERED = ("del", "kapittel", "bind", "bok", "akt", "rom", "sal", "fase", "periode", "type")
# These lead to something, so their full stop ends no sentence.
_LEADING = {
    "bl.a": "blant annet", "f.eks": "for eksempel", "dvs": "det vil si", "ca": "cirka", "nr": "nummer",
    "kl": "klokka", "pga": "på grunn av", "hhv": "henholdsvis", "jf": "jamfør", "ev": "eventuelt",
    "inkl": "inkludert", "iflg": "ifølge", "ifm": "i forbindelse med", "mht": "med hensyn til",
    "f.o.m": "fra og med", "t.o.m": "til og med", "st": "sankt", "dr": "doktor", "prof": "professor",
    "omkr": "omkring",
}  # fmt: skip
_CLOSING = {
    "osv": "og så videre", "m.m": "med mer", "m.fl": "med flere", "o.l": "og lignende",
    "e.l": "eller lignende", "e.kr": "etter Kristus", "f.kr": "før Kristus", "årh": "århundre",
    "fvt": "før vår tidsregning", "f.v.t": "før vår tidsregning", "e.v.t": "etter vår tidsregning",
    "moh": "meter over havet", "m.o.h": "meter over havet", "mill": "millioner", "kr": "kroner",
}  # fmt: skip
_UNITS = {
    "mm": "millimeter", "cm": "centimeter", "m": "meter", "km": "kilometer", "g": "gram", "kg": "kilo",
    "m²": "kvadratmeter", "km²": "kvadratkilometer", "m³": "kubikkmeter", "%": "prosent", "°C": "grader",
    "°": "grader",
}  # fmt: skip
_MEASURE = re.compile(rf"(.*\d)({'|'.join(_UNITS)})")
# After one of these, or before a unit, four digits are an amount and not a year.
_COUNTING = ("nesten", "over", "enn", "minst", "drøyt", "hele", "kr")
_COUNTED = re.compile(r"(kilo)?meter|år|mann|menn|mennesker|personer|soldater|kroner|kr|tonn|kilo|moh")
_LONE_YEAR = re.compile(rf"{YEAR}{NUMBER_END}")
_DATE = re.compile(r"(0?[1-9]|[12]\d|3[01])\.(0?[1-9]|1[0-2])\.(1\d{3}|20\d\d)")
_DOTTED_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(\.\d{3})+(?!\.?\d)")
_NUMBER = re.compile(r"(\d+)(?:,(\d+))?")
_MOST_DIGITS = 9
_NOUGHT = "⓪"  # stands for a group of zeros: a digit, but one that is not said


def cardinal(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
    size = 10**6 if number >= 10**6 else 1000 if number >= 1000 else 100
    count, rest = divmod(number, size)
    if size == 10**6:
        head = "én million" if count == 1 else f"{cardinal(count)} millioner"
    else:
        head = f"{'ett' if count == 1 else cardinal(count)} {'tusen' if size == 1000 else 'hundre'}"
    return f"{head}{' og' if rest < 100 else ''} {cardinal(rest)}" if rest else head


def ordinal(number: int) -> str:
    def ending(last: re.Match[str]) -> str:
        return _ORDINALS.get(last[0]) or last[0] + ("de" if last[0].endswith("en") else "ende")

    return re.sub(r"\w+$", ending, cardinal(number))


def year(number: int) -> str:
    hundreds, rest = divmod(number, 100)
    if not 1010 <= number < 2000:
        return cardinal(number).removeprefix("ett ")
    if rest < 10:
        return f"{cardinal(hundreds)} hundre" + (f" og {cardinal(rest)}" if rest else "")
    return f"{cardinal(hundreds)} {cardinal(rest)}"


def read(words: list[str]) -> list[str]:
    around = ["", "", *_grouped(words), ""]
    return [_word(*around[at : at + 4]) for at in range(len(words))]


def _grouped(words: list[str]) -> list[str]:
    """Thousands are set apart by spaces. Each group of "12 500" says its own part of the number."""
    said, at = list(words), 0
    while at < len(words):
        end = at + 1
        if re.fullmatch(r"[1-9]\d{0,2}", words[at]):
            while end < min(len(words), at + 3) and words[end - 1].isdigit():
                if not re.fullmatch(r"\d{3}[.,;:!?]*", words[end]):
                    break
                end += 1
        for place in range(at, end if end > at + 1 else at):
            digits, marks = stem_and_marks(words[place])
            part = int(digits) * 1000 ** (end - 1 - place)
            # The last group stays in figures, so that a unit after it is known for one.
            joint = "og " if 0 < part < 100 else ""
            said[place] = (f"{joint}{part}" if part < 1000 else cardinal(part)) if part else _NOUGHT
            said[place] += marks
        at = end
    return said


def _word(earlier: str, before: str, word: str, after: str) -> str:
    stem, marks = stem_and_marks(word)
    if stem == _NOUGHT:
        return marks
    if said := _abbreviation(before, stem, marks, after) or _numbered(earlier, before, word, after):
        return said
    if said := _date(stem) or _time(before, stem):
        return said + marks
    following = stem_and_marks(after)[0]
    is_counted = not marks and (_COUNTED.fullmatch(following) or following in _UNITS)
    if not (before.lower() in _COUNTING or is_counted):
        word = _LONE_YEAR.sub(lambda match: year(int(match[1])), YEAR_RANGE.sub(_year_range, word))
    return _amounts(word)


def _after_the_dot(marks: str, after: str) -> str:
    """The marks that are left of those after a short form, whose dot may also end the sentence."""
    goes_on = after[:1].islower() or after[:1].isdigit() or len(marks) > 1
    return marks.removeprefix(".") if goes_on else marks


def _abbreviation(before: str, stem: str, marks: str, after: str) -> str:
    is_marked = marks[:1] == "." or after[:1].isdigit()
    if stem in _UNITS and before[-1:].isdigit():
        return _UNITS[stem] + marks
    if stem.lower() in _LEADING and is_marked:
        return _LEADING[stem.lower()] + marks.removeprefix(".")
    if stem.lower() in _CLOSING and (is_marked or before[-1:].isdigit()):
        return _CLOSING[stem.lower()] + _after_the_dot(marks, after)
    if measure := _MEASURE.fullmatch(stem):
        return f"{_amounts(measure[1])} {_UNITS[measure[2]]}{marks}"
    return ""


def _numbered(earlier: str, before: str, word: str, after: str) -> str:
    """An ordinal, as in "17. mai", "kong Håkon 4." and "Håkon IV"."""
    stem, marks = stem_and_marks(word)
    is_name = before[:1].isupper() and before.isalpha()
    is_ruler = is_name and earlier.lower() in _RULERS
    if marks[:1] == "." and re.fullmatch(r"\d{1,3}", stem):
        if is_ruler:
            has_surname = stem_and_marks(after)[0].endswith(("son", "datter"))
            return f"den {ordinal(int(stem))}{'' if has_surname else _after_the_dot(marks, after)}"
        if marks == "." and (after[:1].islower() or stem_and_marks(after)[0].lower() in _MONTHS):
            return ordinal(int(stem))
    if days := re.fullmatch(r"(\d\d?)\.[-—](\d\d?)\.", word):
        return f"{ordinal(int(days[1]))} til {ordinal(int(days[2]))}"
    if number := numerals.roman(stem):
        if before.lower() in _NUMBERED:
            return cardinal(number) + marks
        if is_ruler or (is_name and stem not in ("I", "X", "VI")):  # two of them are also words
            return f"den {ordinal(number)}{marks}"
    return ""


def _time(before: str, stem: str) -> str:
    time = re.fullmatch(r"(\d\d?)[.:](\d\d)", stem)
    if not time or before.lower() not in ("kl.", "kl", "klokka", "klokken"):
        return ""
    return _amounts(f"{int(time[1])} {time[2]}".removesuffix(" 00"))


def _date(stem: str) -> str:
    if match := _DATE.fullmatch(stem):
        day, month, in_year = map(int, match.groups())
    elif match := numerals.ISO_DATE.fullmatch(stem):
        in_year, month, day = map(int, match.groups())
    else:
        return ""
    return f"{ordinal(day)} {_MONTHS[month - 1]} {year(in_year)}"


def _year_range(match: re.Match[str]) -> str:
    first, link, last = match.groups()
    return f"{first} {'eller' if link == '/' else 'til'} {numerals.last_year(first, last)}"


def _amounts(word: str) -> str:
    word = _DOTTED_THOUSANDS.sub(lambda match: match[0].replace(".", ""), word)
    return _NUMBER.sub(_amount, numerals.with_ranges(word, "til"))


def _amount(match: re.Match[str]) -> str:
    return " komma ".join(_figures(digits) for digits in match.groups() if digits)


def _figures(digits: str) -> str:
    if len(digits) > _MOST_DIGITS or digits[0] == "0":
        return " ".join(_SMALL[int(digit)] for digit in digits)
    return cardinal(int(digits))
