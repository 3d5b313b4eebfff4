"""Says what is wrong with a TOML file in the words of someone who typed it in Notepad or Word."""

import re
from pathlib import Path

from vrguide.errors import InputError

_LINE = re.compile(r"at line (\d+)")
_QUOTED = re.compile(r"""("[^"]*"|'[^']*'|#.*)""")
_OTHER_FORMATS = ("{\\rtf", "PK\x03\x04")
_USUAL_REMEDY = "Correct that place. Text takes straight quotes, numbers a decimal point, and paths a / ."

# Each is looked for in the faulty line, outside its quotes and comment.
_SLIPS = (
    (r"[“”„‘’«»]", "it has curly quotes", 'Use straight ones: ".'),
    (r"[\xa0\u2000-\u200b\u202f\ufeff]", "it has an invisible or non-breaking space", "Type the line again."),
    (r"[\u2013\u2014\u2212]\d", "it has a dash for a minus", "Use the plain - of the keyboard."),
    (r"=\s*-?\d+,\d+\s*($|[,}])", "it has a decimal comma", "Write a decimal point, as in 2.5."),
    (r"[=,\[\s]-?\.\d", "a number begins with its point", "Put a 0 before it."),
    (r"^\s*(;|//)", "only # begins a comment", "Begin the line with #."),
    (r"\d\s*;\s*-?\d", "it has semicolons between numbers", "Use commas, as in [1.5, 0, 2]."),
    (
        r"=\s*(?!true|false)(?i:true|false|yes|no)\s*$",
        "that is no true or false",
        "Write either in lower case.",
    ),
    (
        r"=\s*-?[\d.]+\s*(m|cm|mm|°|deg)\s*($|[,}])",
        "a number has a unit",
        "Leave it out. Lengths are metres.",
    ),
    (r"=\s*$", "a setting has no value", "Fill it in, or remove the line."),
    (r"^\s*[\w-]+\s*:", "it has a colon for an equals sign", "Write name = value."),
    (
        r"^[^=]*\w[^\x00-\x7f]|^[\s\[]*[^\x00-\x7f]",
        "a name has a letter outside a to z",
        "Put the name in quotes.",
    ),
    (r"=\s*(?!true|false)[^\W\d]", "a text has no quotes", "Put straight quotes round it."),
)


def explained(file: Path, text: str, error: Exception) -> InputError:
    if isinstance(error, RecursionError):
        return InputError(file, "this is not valid TOML: it is nested too deeply", _USUAL_REMEDY)
    if text.startswith(_OTHER_FORMATS):
        return InputError(file, "this is a word processor's document", "Save it as plain text.")
    found = _LINE.search(str(error))
    lines = text.split("\n")
    number = int(found[1]) if found else len(lines)
    line = lines[number - 1][:500]
    bare = _QUOTED.sub(lambda part: "" if part[0].startswith("#") else '""', line)
    slips = [(cause, remedy) for pattern, cause, remedy in _SLIPS if re.search(pattern, bare)]
    if "\\" in line and re.search("escape|hex", str(error), re.IGNORECASE):
        slips = [("it has a backslash", "Write a path with / instead.")]
    elif re.search("twice|overwrite|Duplicate", str(error)):
        slips = [("it is there twice", "Keep one. Each of several features begins with [[features]].")]
    if not slips:
        return InputError(file, f"this is not valid TOML: {error}", _USUAL_REMEDY)
    cause, remedy = slips[0]
    return InputError(f"{file} line {number}", f"`{line.strip()[:80]}` is not valid TOML: {cause}", remedy)
