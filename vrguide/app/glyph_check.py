"""Letters that a site's captions and menus could show only as empty boxes."""

import unicodedata
from collections.abc import Iterator

from vrguide.site.problems import Problem
from vrguide.tablet.labels import Labels
from vrguide.typeface import borrowed, missing
from vrguide.visit.playscript import Playscript
from vrguide.visit.venue import Venue

_MOST_NAMED = 3


def glyph_problems(venue: Venue) -> Iterator[Problem]:
    """Each letter is reported once, at the first place where it stands."""
    seen: set[str] = set()
    for place, text in _texts(venue):
        new = "".join(letter for letter in text if letter not in seen)
        seen.update(new)
        if letters := missing(new):
            remedy = "Retype it, or install a font that has it, such as one of the Noto family."
            yield Problem(place, f"no font has {_named(letters)}", remedy)
        if letters := borrowed(new):
            cause = f"only a font of this computer has {_named(letters)}"
            yield Problem(place, cause, "Run the check on the visitors' computer too.", "warning")


def _texts(venue: Venue) -> Iterator[tuple[str, str]]:
    site = venue.site
    yield f"{site.file}, name", site.name
    yield from ((text.place, f"{text.title} {text.body}") for text in site.texts.values())
    claims = [claim for found in site.evidence.sentences.values() for claim in found]
    claims += [part.claim for part in site.evidence.parts]
    yield f"{site.file}, evidence", " ".join(dict.fromkeys(claim.source for claim in claims))
    for language in site.languages:
        for name, script in venue.scripts.items():
            lines = Playscript.of(script, site, language).lines
            yield str(site.features[name].script), " ".join(line.text for line in lines)
        titles = [site.title(name, language) for name in (*site.characters, *site.periods)]
        yield str(site.file), " ".join([*titles, *Labels(site, language).all().values()])


def _named(letters: str) -> str:
    names = [f"U+{ord(each):04X} {unicodedata.name(each, '')}".strip() for each in letters[:_MOST_NAMED]]
    more = len(letters) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")
