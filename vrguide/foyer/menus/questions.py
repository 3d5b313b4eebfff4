"""Asking the guide: the page of questions, the offer of a walk, and the sign that says that he listens."""

from dataclasses import dataclass

from PIL import Image

from vrguide.answering.suggestions import suggestions
from vrguide.foyer.menus.faces import BODY, CREAM, GOLD, MIST, NIGHT, SLATE, SMALL, Plate, Tag, Words
from vrguide.foyer.menus.layout import CONTENT, MARGIN, ROW, Option, action, banner, inner_page
from vrguide.foyer.menus.pieces import Close, Context, Page, Piece, grid
from vrguide.tablet.layout import Box
from vrguide.talk import Turn
from vrguide.typeface import sans
from vrguide.wishes import Ask, Consent, Listen

_SUGGESTED = 6
_SPEAK = 340  # the width of its button, beside the text field
_SIGN = Box(0, 0, 1100, 124)
_LAMPS = 12
_MOST_SHOWN = 120  # characters of a draft; a field has room for fewer


@dataclass(frozen=True, slots=True)
class Field:
    """It shows the end of what has been written."""

    text: str
    prompt: str

    def paint(self, size: tuple[int, int]) -> Image.Image:
        image, font, text = Plate(GOLD, rim=3).paint(size), sans(BODY, 500), self.text[-_MOST_SHOWN:]
        image = Image.alpha_composite(Plate(NIGHT).paint(size), image)
        room = Box(32, 4, size[0] - 72, size[1] - 8)
        while font.getlength(text) > room.width - 8:
            text = text[1:].lstrip()
        caret = room.left + (round(font.getlength(text)) + 3 if text else -8)
        Words(text or self.prompt, colour=CREAM if text else MIST, align="l").write(image, room)
        image.paste(GOLD, (caret, size[1] // 2 - 26, caret + 4, size[1] // 2 + 26))
        return image


@dataclass(frozen=True, slots=True)
class Meter:
    lit: int

    def paint(self, size: tuple[int, int]) -> Image.Image:
        image, step = Plate(NIGHT, 16).paint(size), (size[0] - 28) // _LAMPS
        for lamp in range(_LAMPS):
            colour = GOLD if lamp < self.lit else SLATE
            image.alpha_composite(Plate(colour, 5).paint((step - 8, size[1] - 24)), (18 + lamp * step, 12))
        return image


def questions(context: Context) -> Page:
    now, labels = context.now, context.labels
    offered = [
        Option(f"ask:{number}", text, (Ask(text), Close()))
        for number, text in enumerate(suggestions(context.site, now.language, now.subject, now.asked))
    ]
    if now.talk.halted:
        offered.insert(0, action(context, "go_on", Consent(), Close(), icon="play"))
    pieces, first_row = [], CONTENT._replace(height=ROW)
    if now.can_hear:
        left = MARGIN + (CONTENT.width - _SPEAK if context.flat else 0)
        speak = action(context, "speak", Listen(), Close(), icon="microphone")
        pieces.append(speak.at(first_row._replace(left=left, width=_SPEAK)))
        first_row = first_row._replace(width=CONTENT.width - _SPEAK - 20)
    if context.flat:
        pieces.append(Piece(first_row, Field(context.draft, labels("type_here"))))
    elif now.can_hear:
        beside = first_row._replace(left=MARGIN + _SPEAK + 30, width=first_row.width - 10)
        pieces.append(Piece(beside, Words(labels("talk_hint"), SMALL, 500, MIST, "l")))
    top = CONTENT.top
    if pieces:
        top += ROW + 100
        pieces.append(
            Piece(Box(MARGIN, top - 70, 1300, 56), Words(labels("or_pick"), colour=GOLD, align="l"))
        )
    cells = grid(Box(MARGIN, top, CONTENT.width, CONTENT.bottom - top), 2, _SUGGESTED // 2)
    pieces += [option.at(cell) for option, cell in zip(offered, cells, strict=False)]
    return inner_page(context, "questions", labels("ask_guide"), pieces)


def offer(context: Context) -> Page:
    """For a headset. A window has keys, and keeps its mouse for looking."""
    answers = [
        action(context, "offer_yes", Consent(), icon="person"),
        action(context, "offer_no", Consent(given=False)),
    ]
    place = context.labels.title(context.now.talk.offer or "")
    return banner("offer", place, context.labels("offer_text"), answers, 0.0)


def sign(context: Context, *, gamepad: bool) -> Page | None:
    """She must always be able to tell that the microphone is on, with or without captions."""
    labels, talk, more = context.labels, context.now.talk, []
    device = "pad" if gamepad else "key"
    if talk.turn is Turn.LISTENING:
        tag = Tag(labels("listening"))
        more = [Piece(Box(392, 108, 316, 48), Meter(round(min(max(talk.loudness, 0.0), 1.0) * _LAMPS)))]
    elif talk.offer and context.flat:
        tag = Tag(labels.title(talk.offer), labels(f"offer_by_{device}"))
    elif talk.heard and not context.now.settings.captions.shown:
        tag = Tag(f"“{talk.heard}”")
    elif talk.turn is Turn.THINKING:
        tag = Tag(labels("thinking"))
    elif talk.halted:
        tag = Tag(labels("halted"), labels(f"go_on_by_{device}" if context.flat else "go_on_by_menu"))
    else:
        return None
    return Page("sign", (_SIGN.width, 156), (Piece(_SIGN, tag), *more), 0.0)
