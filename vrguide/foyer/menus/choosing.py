"""The pages that offer the site's languages, tours and periods."""

from dataclasses import replace

from vrguide.foyer.choices import SetLanguage, SetPeriod, SetTour
from vrguide.foyer.menus.faces import MIST, Icon, Words
from vrguide.foyer.menus.layout import CONTENT, ROW, Option, action, inner_page, option_row, sheet_of
from vrguide.foyer.menus.pieces import Back, Close, Context, Open, Page, PageMaker, Piece, Swap, grid
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import Box

_LANGUAGES_IN_A_ROW, _TOURS_IN_A_ROW = 4, 3
_FEW, _ON_A_SHEET = 3, 12


def rows(context: Context) -> list[tuple[str, list[Option]]]:
    """A row for each matter in which there is a choice. What does not fit is behind "More"."""
    found = []
    for label, options, places, whole in (
        ("language", _languages(context), _LANGUAGES_IN_A_ROW, languages),
        ("tour", _tours(context), _TOURS_IN_A_ROW, tours),
    ):
        if len(options) > places:
            hidden = [option for option in options[places - 1 :] if option.chosen]
            more = replace(action(context, "more", Open(whole), icon="more"), name=f"more:{label}")
            options = [*options[: places - 1 - len(hidden)], *hidden, more]
        if len(options) > 1:
            found.append((context.labels(label), options))
    return found


def programme(context: Context) -> Page:
    pieces: list[Piece] = []
    for number, (title, options) in enumerate(rows(context)):
        pieces += option_row(title, options, 300 + 220 * number, ROW + 40)
    return inner_page(context, "programme", context.labels("language_and_tour"), pieces)


def languages(context: Context) -> Page:
    options = [replace(each, does=(*each.does, Back())) for each in _languages(context)]
    return _list(context, "language", options, languages)


def tours(context: Context) -> Page:
    return _list(
        context, "tour", [replace(each, does=(*each.does, Back())) for each in _tours(context)], tours
    )


def periods(context: Context) -> Page:
    shown = context.now.period or next(iter(context.site.periods), None)
    options = [
        Option(f"period:{name}", context.labels.title(name), (SetPeriod(name), Close()), name == shown)
        for name in context.site.periods
    ]
    if len(options) > _FEW:
        return _list(context, "period", options, periods)
    cells = grid(CONTENT._replace(top=590, height=260), len(options) or 1)
    pieces = [
        Piece(Box(610, 220, 180, 180), Icon("hourglass")),
        Piece(CONTENT._replace(top=420, height=130), Words(context.labels("period_text"), 48, 500, MIST)),
        *(option.at(cell) for option, cell in zip(options, cells, strict=False)),
    ]
    return inner_page(context, "period", context.labels("period"), pieces)


def _languages(context: Context) -> list[Option]:
    site, chosen = context.site, context.now.language
    return [
        Option(f"language:{code}", Labels(site, code).language(), (SetLanguage(code),), code == chosen)
        for code in site.languages
    ]


def _tours(context: Context) -> list[Option]:
    labels, chosen = context.labels, context.now.tour
    options = []
    for name, tour in context.site.tours.items() if chosen else ():
        note = labels("one_stop" if len(tour.features) == 1 else "stops", count=str(len(tour.features)))
        options.append(Option(f"tour:{name}", labels.tour(name), (SetTour(name),), name == chosen, note))
    return options


def _list(context: Context, label: str, options: list[Option], itself: PageMaker) -> Page:
    shown, following = sheet_of(len(options), _ON_A_SHEET, context.sheet)
    few = len(options) <= _FEW
    cells = grid(CONTENT._replace(top=340, height=300), len(options) or 1) if few else grid(CONTENT, 3, 4)
    pieces = [options[number].at(cell) for number, cell in zip(shown, cells, strict=False)]
    if following is not None:
        pieces.append(action(context, "more", Swap(itself, following), icon="more").at(cells[-1]))
    return inner_page(context, label, context.labels(label), pieces)
