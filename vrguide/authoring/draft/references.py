"""What names an id from elsewhere in a site follows when it is renamed, and goes when it is removed."""

import re

from vrguide.authoring.draft import life
from vrguide.authoring.draft.draft import Draft
from vrguide.site.spreadsheet import id_in

_POINT = r"(?:_[agl]\d+)?"


def follow(draft: Draft, name: str, new: str) -> None:
    """Its row, questions, links, scripts, lives and recordings. Call it before the id itself changes."""
    site = draft.site
    link = re.compile(rf"(?<=\]\(){_as_linked(name)}(?={_POINT}\))", re.IGNORECASE)
    attribute = r"""\b(?:target|facing|characterId)\s*=\s*["']"""
    target = re.compile(rf"""({attribute}){re.escape(name)}(?={_POINT}["'])""", re.IGNORECASE)

    def renamed(heading: str, text: str) -> str:
        return new if heading in ("id", "feature") and id_in(text) == name else link.sub(new, text)

    draft.change_cells(draft.sheet_name, "id", renamed)
    draft.change_cells(draft.questions_name, "feature", renamed)
    for script in {feature.script for feature in site.features.values() if feature.script}:
        draft.set_text(script, link.sub(new, target.sub(rf"\g<1>{new}", draft.text(script))))
    life.follow(draft, name, new)

    # Sound files are too large for the undo history, so they keep their names.
    folder = site.locate(site.recordings.folder)
    files = [_letters(str(file.relative_to(folder))) for file in folder.rglob("*")]
    former = (*site.recordings.formerly.get(name, ()), name)
    recorded = [old for old in former if old != new and any(_letters(old) in file for file in files)]
    draft.remove(("recordings", "formerly", name))
    draft.set(("recordings", "formerly", new), recorded or None)


def forget(draft: Draft, name: str) -> None:
    """Its row and questions go. A link to it leaves its words."""
    link = re.compile(rf"\[([^\[\]]*)\]\({_as_linked(name)}{_POINT}\)", re.IGNORECASE)
    draft.remove_row(name)
    draft.remove_rows(draft.questions_name, "feature", name)
    for file, key in ((draft.sheet_name, "id"), (draft.questions_name, "feature")):
        draft.change_cells(file, key, lambda _, text: link.sub(r"\1", text))
    draft.remove(("recordings", "formerly", name))


def _as_linked(name: str) -> str:
    """A link may write old_well as Old well."""
    return re.escape(name).replace("_", "(?:_| +)")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
