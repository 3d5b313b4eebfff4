"""The pages of a visit's course, and the main one. A page is a function of its context."""

import math
from dataclasses import replace

from vrguide.foyer.choices import Begin, ReturnToGuide, StartOver, StillHere
from vrguide.foyer.menus import choosing, evidence, preferences, questions
from vrguide.foyer.menus.faces import GOLD, MIST, SMALL, Button, Icon, Plate, Words
from vrguide.foyer.menus.layout import (
    CONTENT,
    FULL,
    MARGIN,
    ROW,
    action,
    banner,
    inner_page,
    notice,
    option_row,
    page,
)
from vrguide.foyer.menus.map_page import site_map
from vrguide.foyer.menus.pieces import Close, Context, Open, Page, PageMaker, Piece, grid
from vrguide.settings import Travel
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import Box
from vrguide.wishes import Farewell, Repeat, Skip

_OTHER_HELP = {
    ("controller", Travel.SMOOTH): "help_controller_smooth",
    ("controller", Travel.FOLLOW): "help_controller_follow",
    ("bare", Travel.FOLLOW): "help_bare_follow",
}


def attract(context: Context) -> Page:
    site = context.site
    lines = dict.fromkeys(Labels(site, language)("attract") for language in site.languages[:4])
    begin = action(context, "begin", Begin(), icon="play")
    return banner("attract", site.name, "  ·  ".join(lines), [begin], 0.0)


def welcome(context: Context) -> Page:
    labels = context.labels
    rows = choosing.rows(context)
    if not context.flat:
        rows.append((labels("posture"), preferences.postures(context)))
    pieces = [
        Piece(Box(MARGIN, 36, 1300, 100), Words(labels("welcome", site=context.site.name), 72, 700)),
        Piece(
            Box(MARGIN, 140, 1300, 56),
            Words(_for_screen(context, "how_to_choose", "how_to_click"), colour=GOLD),
        ),
    ]
    top = 232
    for title, options in rows:
        height = ROW + (24 if options[0].note else 0)
        pieces += option_row(title, options, top, height)
        top += height + 28
    begin = action(context, "begin_tour", Begin(), icon="play")
    pieces.append(replace(begin, name="begin").at(Box(390, top + 28, 620, 132), chief=True))
    return page("welcome", (FULL[0], top + 160 + MARGIN), pieces, 0.3)


def main(context: Context) -> Page:
    site, now, labels = context.site, context.now, context.labels
    guided = now.tour is not None
    offered = [
        (guided, action(context, "ask_guide", Open(questions.questions), icon="speech")),
        (guided, action(context, "repeat", Repeat(), Close(), icon="repeat")),
        (guided, replace(action(context, "next", Skip(), Close(), icon="next"), name="skip")),
        (guided, action(context, "map", Open(site_map), icon="map")),
        (now.pointed_at, action(context, "what_is_that", Close(pointing=True), icon="eye")),
        (site.evidence, action(context, "evidence", Open(evidence.evidence), icon="lens")),
        (len(site.periods) > 1, action(context, "period", Open(choosing.periods), icon="hourglass")),
        (
            choosing.rows(context),
            action(context, "language_and_tour", Open(choosing.programme), icon="globe"),
        ),
        (True, action(context, "settings", Open(preferences.text_and_sound), icon="sliders")),
        (True, action(context, "help", Open(controls), icon="help")),
    ]
    tiles = [tile for wanted, tile in offered if wanted]
    upper, lower = grid(Box(MARGIN, 200, 1300, 500), 1, 2)
    above = max(len(tiles) // 2, 2)
    cells = [*grid(upper, above), *grid(lower, max(len(tiles) - above, 2))]
    ways_out = [action(context, "safe_place", Open(safe_place), icon="heart")]
    if guided:
        ways_out.insert(0, action(context, "to_guide", ReturnToGuide(), Close(), icon="person"))
        ways_out.append(action(context, "end_tour", Open(ending), icon="door"))
    foot = grid(Box(MARGIN, 742, 1300, ROW), len(ways_out))
    pieces = [
        Piece(Box(MARGIN, 44, 370, 124), Words(labels("paused"), 64, 700, align="l")),
        action(context, "continue", Close(), icon="play").at(Box(440, 44, 520, 124), chief=True),
        Piece(Box(980, 44, 370, 124), Words(time_left(context) or site.name, colour=MIST, align="r")),
        *(
            Piece(cell, Button(tile.text, tile.icon, look="tile"), tile.name, tile.does)
            for tile, cell in zip(tiles, cells, strict=False)
        ),
        *(each.at(cell) for each, cell in zip(ways_out, foot, strict=True)),
    ]
    return page("main", FULL, pieces)


def controls(context: Context) -> Page:
    ways = (
        {"look": "mouse", "walk": "person", "ask": "eye"}
        if context.flat
        else {"gaze": "headset", "controller": "controller", "bare": "hand"}
    )
    pieces = []
    for (way, icon), row in zip(ways.items(), grid(CONTENT, 1, 3), strict=True):
        title = context.labels(f"help_{way}")
        text = context.labels(_OTHER_HELP.get((way, context.now.settings.travel), f"help_{way}_text"))
        pieces += [
            Piece(Box(row.left, row.top, row.width, 2), Plate((70, 88, 102, 255), 1)),
            Piece(Box(row.left + 24, row.top + 54, 116, 116), Icon(icon)),
            Piece(Box(row.left + 190, row.top + 24, 1100, 60), Words(title, 44, 700, align="l")),
            Piece(
                Box(row.left + 190, row.top + 88, 1100, 116), Words(text, SMALL + 4, 500, MIST, "l", top=True)
            ),
        ]
    return inner_page(context, "help", context.labels("help"), pieces)


def safe_place(context: Context) -> Page:
    answers = [
        action(context, "continue", Close(), icon="play"),
        action(context, "end_tour", Open(ending), icon="door"),
    ]
    text = _for_screen(context, "safe_text", "safe_text_flat")
    return notice("safe_place", "heart", context.labels("safe_title"), text, answers, 1.0)


def ending(context: Context) -> Page:
    answers = [action(context, "end_no", Close()), action(context, "end_yes", Farewell(), Close())]
    return notice("ending", "door", context.labels("end_question"), context.labels("end_text"), answers)


def goodbye(context: Context) -> Page:
    answers = [
        action(context, "stay", StillHere(), icon="eye"),
        action(context, "start_over", StartOver(), icon="repeat"),
    ]
    if context.now.seconds_left == 0:
        del answers[0]
    text = _for_screen(context, "goodbye_text", "goodbye_text_flat")
    return banner("goodbye", context.labels("goodbye"), text, answers, 0.0)


def still_there(context: Context) -> Page:
    seconds = math.ceil(max(context.now.reset_in or 0.0, 0.0))
    text = context.labels("still_there_text", seconds=str(seconds))
    answer = action(context, "still_here", StillHere(), icon="check")
    return notice("still_there", "hourglass", context.labels("still_there"), text, [answer], 0.3)


def time_left(context: Context) -> str:
    seconds = context.now.seconds_left
    if seconds is None or not math.isfinite(seconds):
        return ""
    return context.labels("minutes_left", minutes=str(max(math.ceil(seconds / 60), 1)))


def _for_screen(context: Context, in_headset: str, flat: str) -> str:
    return context.labels(flat if context.flat else in_headset)


ALL: tuple[PageMaker, ...] = (
    *(
        attract,
        welcome,
        main,
        site_map,
        choosing.programme,
        choosing.languages,
        choosing.tours,
        choosing.periods,
    ),
    *(preferences.text_and_sound, preferences.moving, preferences.height),
    *(controls, safe_place, ending, goodbye, still_there),
    *(questions.questions, questions.offer),
    *(evidence.evidence, evidence.sources),
)
