"""What the visitor asks of the guide in a frame, and what she is shown of how her question stands."""

from collections.abc import Iterator

from vrguide.frame import FrameInput
from vrguide.minds.guide import Guide
from vrguide.minds.mind import PointedAt, Request
from vrguide.site.site import GUIDE, Site
from vrguide.site.story import sentences
from vrguide.talk import Talk, Turn
from vrguide.visit.inquiry import Inquiry
from vrguide.visit.repertoire import Repertoire, line_for
from vrguide.visit.sights import Sights
from vrguide.wishes import Ask, Listen, TellOf


class Conversation:
    def __init__(
        self, site: Site, language: str, guide: Guide | None, sights: Sights, repertoire: Repertoire
    ) -> None:
        self.inquiry, self.talk = Inquiry(language), Talk()
        self._site, self._language, self._guide = site, language, guide
        self._sights, self._repertoire = sights, repertoire

    def level(self, frame: FrameInput) -> float | None:
        """Of her voice, while the microphone is on."""
        return frame.hearing.loudness if self.talk.overhears or self.talk.turn is Turn.LISTENING else None

    def requests(self, frame: FrameInput, time: float) -> Iterator[Request]:
        for wish in frame.intents.wishes:
            if isinstance(wish, TellOf):
                found = self._sights.along(wish.origin, wish.direction, time)
                yield PointedAt(*found[:2]) if found else PointedAt(None)
            elif not isinstance(wish, Ask | Listen):
                yield wish
        if self.inquiry.pending and (answer := frame.hearing.answer):
            for sentence in sentences(answer.text):  # all at once, so that he need not wait between them
                self._repertoire.get(line_for(self._site, self._language, GUIDE, sentence.text))
        if self._guide and self.inquiry.stirs(frame):
            yield from self.inquiry.follow(frame, time, self._guide.subject)

    def sum_up(self, frame: FrameInput, time: float) -> Talk:
        """At the end of the frame."""
        if guide := self._guide:
            inquiry, respondent = self.inquiry, guide.respondent
            self.talk = Talk(
                inquiry.turn,
                inquiry.pending,
                frame.hearing.loudness,
                inquiry.heard(time),
                respondent.offer if inquiry.turn is Turn.NONE else None,
                respondent.halted,
                self._language,
                self._site.questions.hear_loudness and frame.present and not guide.ended,
            )
        return self.talk
