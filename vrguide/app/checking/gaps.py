"""Titles and recordings that are there for some features or languages, and forgotten for others."""

from collections.abc import Iterator

from vrguide.app.recordings.shelf import shelf_of
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.visit.venue import Venue


def missing_titles(site: Site) -> Iterator[Problem]:
    """A language with no titles at all has no such column, of which the reader has warned."""
    for language in site.languages:
        texts = {name: text for name in site.features if (text := site.texts.get((name, language)))}
        if any(text.title for text in texts.values()):
            for name in (name for name, text in texts.items() if not text.title):
                where = texts[name].place.replace("column text_", "column title_")
                cause = f'there is no {language} title, so menus show "{site.title(name, language)}"'
                yield Problem(where, cause, "Add it.", "warning")


def missing_recordings(venue: Venue) -> Iterator[Problem]:
    """A language that is wholly synthetic is a choice; a voice that changes between stories seldom is."""
    site = venue.site
    shelf = shelf_of(site, venue.scripts)
    stories = [part for part in shelf.parts if part.kind == "story"]
    recorded = {part.language for part in stories if part in shelf.files}
    for part in stories:
        if part.language in recorded and part not in shelf.files:
            cause = f'"{part.name}" has no {part.language} recording as others have, so it is synthesised'
            remedy = f"Add {part.stem}.wav to the folder {shelf.folder.name}."
            yield Problem(site.texts[part.name, part.language].place, cause, remedy, "warning")
