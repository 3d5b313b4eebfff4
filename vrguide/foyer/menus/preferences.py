"""The pages of settings."""

from dataclasses import replace

from vrguide.foyer.choices import CalibrateHeight, ChangeSettings
from vrguide.foyer.menus.faces import BODY, CREAM, NIGHT, Plate, Tag
from vrguide.foyer.menus.layout import MARGIN, ROW, Option, action, inner_page, notice, option_row
from vrguide.foyer.menus.pieces import Back, Close, Context, Open, Page, Piece, Swap, grid
from vrguide.settings import Settings, Side, Travel
from vrguide.tablet.layout import Box

CAPTION_SIZES = {"small": 0.8, "normal": 1.0, "large": 1.3, "largest": 1.6}
_TOP, _PITCH = 190, ROW + 22
_FOOT = Box(MARGIN, 742, 1300, ROW)
_SAMPLE = Box(MARGIN, 730, 936, 132)
_SKY = (112, 142, 168, 255)  # behind the sample of a caption


def text_and_sound(context: Context) -> Page:
    now = context.now.settings
    style = now.captions
    shown = {"on": replace(style, shown=True), "off": replace(style, shown=False)}
    sizes = {name: replace(style, scale=scale) for name, scale in CAPTION_SIZES.items()}
    contrasts = {"normal": replace(style, high_contrast=False), "high": replace(style, high_contrast=True)}
    rows = {
        label: {name: replace(now, captions=each) for name, each in styles.items()}
        for label, styles in (("captions", shown), ("caption_size", sizes), ("contrast", contrasts))
    }
    rows["sound"] = {"stereo": replace(now, mono=False), "mono": replace(now, mono=True)}
    colour, fill = ((255, 255, 255, 255), (0, 0, 0, 255)) if style.high_contrast else (CREAM, NIGHT)
    sample = Tag(context.labels("caption_sample"), "", round(BODY * style.scale), colour, fill)
    pieces = [
        *_rows(context, rows),
        Piece(_SAMPLE, Plate(_SKY, 4)),
        *([Piece(_SAMPLE.inset(10), sample)] if style.shown else []),
        action(context, "moving", Swap(moving), icon="more").at(_FOOT._replace(left=1010, width=340)),
    ]
    return inner_page(context, "settings", context.labels("text_and_sound"), pieces)


def moving(context: Context) -> Page:
    now = context.now.settings
    left, right = grid(_FOOT, 2)
    other = action(context, "text_and_sound", Swap(text_and_sound), icon="more")
    if context.flat:
        travels = {"walk": Travel.TELEPORT, "follow": Travel.FOLLOW}
        rows = {"travel": {name: replace(now, travel=way) for name, way in travels.items()}}
        return inner_page(
            context, "moving", context.labels("moving"), [*_rows(context, rows), other.at(right)]
        )
    hands = {"both_hands": None, "left_hand": Side.LEFT, "right_hand": Side.RIGHT}
    rows = {
        "travel": {way.value: replace(now, travel=way) for way in Travel},
        "turning": {
            "turn_in_steps": replace(now, smooth_turning=False),
            "turn_smoothly": replace(now, smooth_turning=True),
        },
        "hands": {name: replace(now, one_hand=side) for name, side in hands.items()},
    }
    pieces = [
        *_rows(context, rows),
        *option_row(context.labels("posture"), postures(context), _TOP + len(rows) * _PITCH),
        action(context, "height", Open(height), icon="person").at(left),
        other.at(right),
    ]
    return inner_page(context, "moving", context.labels("moving"), pieces)


def height(context: Context) -> Page:
    answers = [
        action(context, "height_confirm", CalibrateHeight(), Close(), icon="check"),
        action(context, "back", Back(), icon="back"),
    ]
    return notice("height", "person", context.labels("height"), context.labels("height_text"), answers)


def postures(context: Context) -> list[Option]:
    now = context.now.settings
    return _options(
        context, "posture", {"standing": replace(now, seated=False), "seated": replace(now, seated=True)}
    )


def _options(context: Context, matter: str, offered: dict[str, Settings]) -> list[Option]:
    return [
        Option(
            f"{matter}:{label}", context.labels(label), (ChangeSettings(each),), each == context.now.settings
        )
        for label, each in offered.items()
    ]


def _rows(context: Context, rows: dict[str, dict[str, Settings]]) -> list[Piece]:
    return [
        piece
        for number, (matter, offered) in enumerate(rows.items())
        for piece in option_row(
            context.labels(matter), _options(context, matter, offered), _TOP + number * _PITCH
        )
    ]
