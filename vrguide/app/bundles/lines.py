"""Everything that anybody at a site can come to say."""

from collections.abc import Iterator

from vrguide.answering.passages import library_of
from vrguide.app.loading import Programme
from vrguide.site.life.life import below
from vrguide.site.site import GUIDE, Site
from vrguide.site.story import sentences
from vrguide.utterance import Line
from vrguide.visit.repertoire import line_for


def every_line(site: Site) -> list[Line]:
    lines = []
    for language in site.languages:
        lines += Programme(site, language, next(iter(site.tours))).lines()  # a tour decides only their order
        for actor, text in _off_the_tour(site, language):
            lines += [line_for(site, language, actor, sentence.text) for sentence in sentences(text)]
    return list(dict.fromkeys(lines))


def _off_the_tour(site: Site, language: str) -> Iterator[tuple[str, str]]:
    for passage in library_of(site, language).passages:
        yield GUIDE, passage.text
    for actor, tree in site.life.trees.items():
        for row in (row for node in below(tree) if node.kind == "say" for row in node.values):
            yield actor, site.story(row, language) or site.story(row, site.languages[0])
