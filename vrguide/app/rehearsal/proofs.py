"""The whole script for proofreading: all that is said, with the languages side by side, and its sources."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element

from vrguide.app.loading import Premises
from vrguide.app.rehearsal.markup import Content, clock, embedded, table, tag
from vrguide.bml.actions import Speech
from vrguide.evidence import Claim
from vrguide.minds.phrasebook import Phrasebook
from vrguide.site.site import GUIDE, PHRASE
from vrguide.site.story import Sentence, sentences
from vrguide.visit.adapting import actions
from vrguide.visit.playscript import Playscript
from vrguide.visit.targets import as_known


class Proofs:
    def __init__(self, premises: Premises, languages: list[str]) -> None:
        self._premises, self._site, self._languages = premises, premises.venue.site, languages
        self._sources: dict[str, int] = {}  # numbered as they come up

    def sections(
        self, stills: Mapping[str, bytes], seconds: Mapping[tuple[str, str], float]
    ) -> Iterator[Element]:
        """`seconds` is how long each feature takes, by feature and language."""
        site = self._site
        told = [*site.features, *(name for name, each in site.objects.items() if each.selectable)]
        yield tag(
            "section",
            tag("h2", "The script"),
            tag(
                "p.note",
                "A ",
                tag("span.cue", "target"),
                " stands before the word on which the guide points, and a label after what it covers.",
            ),
            (self._feature(name, stills.get(name), seconds) for name in told),
            id="script",
        )
        if site.questions.entries:
            yield tag(
                "section", tag("h2", "Questions and answers"), self._columns(self._answers), id="answers"
            )
        yield tag("section", tag("h2", "The guide's own phrases"), self._phrases(), id="phrases")
        yield tag("section", tag("h2", "Sources and credits"), self._credits(), id="sources")

    def _columns(self, column: Callable[[str], Content]) -> Element:
        return tag(
            "div.columns", (tag("div", column(each), lang=each, dir="auto") for each in self._languages)
        )

    def _feature(self, name: str, still: bytes | None, seconds: Mapping[tuple[str, str], float]) -> Element:
        site = self._site

        def column(language: str) -> Iterator[Content]:
            story, text = sentences(site.story(name, language)), site.texts.get((name, language))
            yield tag("h4", site.title(name, language))
            facts = [language, *([clock(seconds[name, language])] if (name, language) in seconds else [])]
            if story:
                recorded = (GUIDE, language, story[0].text) in site.recordings.found
                facts.append("recorded voice" if recorded else "synthetic voice")
            yield tag("p.note", " · ".join([*facts, *([Path(text.place).name] if text else [])]))
            lines = list(self._lines(name, language))
            yield tag("p", self._passage(story, language)) if story else None
            yield tag("dl", lines) if lines else None
            yield None if story or lines else tag("p.gap", "There is no text in this language.")

        caption = f"{site.title(name, self._languages[0])}, as the visitor sees it"
        picture = tag("img", src=embedded(still, "image/jpeg"), alt=caption) if still else None
        return tag("article.feature", picture, tag("h3", name), self._columns(column), id=f"feature-{name}")

    def _lines(self, feature: str, language: str) -> Iterator[Element]:
        site, script = self._site, self._premises.venue.scripts.get(feature)
        for block, speech in actions(Playscript.of(script, site, language).reading) if script else ():
            if isinstance(speech, Speech):
                actor = (as_known(block.actor, site.characters) or block.actor) if block.actor else GUIDE
                yield tag("dt", site.title(actor, language))
                yield tag("dd", self._passage(sentences(speech.text), language))

    def _passage(self, said: Sequence[Sentence], language: str) -> Iterator[Content]:
        """A label stands once, after the last of the sentences that share it."""
        claims = [self._site.evidence.of_sentence(sentence.text, language) for sentence in said]
        for sentence, own, following in zip(said, claims, [*claims[1:], ()], strict=False):
            targets = {link.word: link.target for link in sentence.links}
            for number, word in enumerate(sentence.words):
                yield tag("span.cue", targets[number]) if number in targets else None
                yield f"{word} "
            yield from (self._claim(claim) for claim in own if claim not in following)

    def _claim(self, claim: Claim) -> Content:
        number = self._sources.setdefault(claim.source, len(self._sources) + 1) if claim.source else None
        source: Content = (
            [" ", tag("a", str(number), href=f"#source-{number}", title=claim.source)] if number else None
        )
        return tag(f"span.claim.{claim.kind.value}", claim.kind.value, source), " "

    def _answers(self, language: str) -> Element:
        pairs = []
        for entry in (entry for entry in self._site.questions.entries if entry.language == language):
            story = tag("span.note", f"The story of {entry.feature}.")
            answer = self._passage(sentences(entry.answer), language) if entry.answer else story
            pairs.append((tag("dt", " ".join(entry.wordings)), tag("dd", answer)))
        return tag("dl", pairs)

    def _phrases(self) -> Element:
        """One that names a feature is shown with the first only."""
        site = replace(self._site, features=dict(islice(self._site.features.items(), 1)))
        said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for language in self._languages:
            for label, wording in Phrasebook(site, language).wordings():
                said[label.partition(".")[0]][language].append(" ".join(each.text for each in wording))
        rows = (
            [
                tag("code", PHRASE + name),
                *(
                    [tag("div", text, lang=each, dir="auto") for text in dict.fromkeys(texts[each])]
                    or tag("span.gap", "He only gestures.")
                    for each in self._languages
                ),
            ]
            for name, texts in said.items()
        )
        return table("table.phrases", ["Row", *self._languages], rows)

    def _credits(self) -> Iterator[Content]:
        site, premises = self._site, self._premises
        if parts := [
            (site.title(p.id, self._languages[0]), self._claim(p.claim)) for p in site.evidence.parts
        ]:
            yield table("table.parts", ["Part of the model", "Evidence"], parts)
        if self._sources:
            yield tag("ol", (tag("li", text, id=f"source-{n}") for text, n in self._sources.items()))
        else:
            yield tag("p.note", "No passage and no part of the model names a source.")
        models = {site.model or "": premises.scenery, **premises.characters}
        credited = defaultdict(list)
        for name, model in models.items():
            if model and model.copyright:
                credited[model.copyright].append(name)
        rows = [(", ".join(names), credit) for credit, names in credited.items()]
        yield table("table", ["Model", "Credit"], rows) if rows else None
