"""Stops from XML: GPX's waypoints and TourML's stops. Names match in any namespace and letter case."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from vrguide.authoring.stops.stop import UNSTATED, Stop, plain
from vrguide.errors import InputError

Element = etree._Element

_TOLD = ("transcript", "text", "body", "description", "caption")  # uses of an asset, the best first


def read_markup(text: str, path: Path) -> tuple[str, list[Stop]]:
    """With the tour's name."""
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(text.lstrip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"this is not valid XML: {error.msg}", "Export it again.") from None
    if _name(root.tag) == "gpx":
        points = _all(root, "wpt") or _all(root, "rtept")
        return "", [_waypoint(point) for point in points]
    if tours := _all(root, "tour"):
        assets = {_attribute(asset, "id"): asset for asset in _all(tours[0], "asset")}
        titles = [
            _text(title) for data in _children(tours[0], "tourmetadata") for title in _children(data, "title")
        ]
        return next(iter(titles), ""), [_stop(stop, assets) for stop in _in_order(tours[0])]
    cause = f"<{_name(root.tag)[:40]}> begins neither GPX nor TourML"
    raise InputError(path, cause, "Export it as GPX, GeoJSON, TourML or CSV.")


def _waypoint(point: Element) -> Stop:
    name, *told = ("".join(map(_text, _children(point, tag))) for tag in ("name", "desc", "cmt"))
    where = {axis: _attribute(point, axis) for axis in ("lat", "lon")}
    return Stop("", {UNSTATED: name}, {UNSTATED: next(filter(None, told), "")}, where)


def _in_order(tour: Element) -> list[Element]:
    """From the root stop along the connections; then those that nothing leads to."""
    stops = {_attribute(stop, "id") or f" {n}": stop for n, stop in enumerate(_all(tour, "stop"))}
    onward: dict[str, list[str]] = {}
    for link in sorted(_all(tour, "connection"), key=lambda link: _attribute(link, "priority").zfill(9)):
        onward.setdefault(_attribute(link, "srcid"), []).append(_attribute(link, "destid"))
    waiting = [*(_attribute(root, "id") for root in _all(tour, "rootstopref")), *stops][::-1]
    ordered = []
    while waiting:
        if (name := waiting.pop()) in stops:
            ordered.append(stops.pop(name))
            waiting += onward.get(name, [])[::-1]
    return ordered


def _stop(stop: Element, assets: dict[str, Element]) -> Stop:
    used = [
        (_attribute(reference, "usage").casefold(), assets[name])
        for reference in _children(stop, "assetref")
        if (name := _attribute(reference, "id")) in assets
    ]
    texts: dict[str, str] = {}
    for wanted in reversed(_TOLD):
        for content in (each for usage, asset in used if usage == wanted for each in _all(asset, "content")):
            texts[_language(content)] = " ".join(map(_text, _children(content, "data")))
    texts |= {_language(each): text for each in _children(stop, "description") if (text := _text(each))}
    titles = {_language(each): _text(each) for each in _children(stop, "title")}
    places = (place for _, asset in used for place in _places(asset))
    return Stop(_attribute(stop, "id"), titles, texts, next(places, {}))


def _places(asset: Element) -> Iterator[dict[str, str]]:
    """GML on EPSG:4326 puts latitude first."""
    for position in _all(asset, "pos"):
        if len(numbers := _text(position).split()) >= 2:
            yield {"lat": numbers[0], "lon": numbers[1]}


def _name(tag: object) -> str:
    return str(tag).rpartition("}")[2].casefold()


def _all(parent: Element, name: str) -> list[Element]:
    return [each for each in parent.iter(etree.Element) if _name(each.tag) == name]


def _children(parent: Element, name: str) -> list[Element]:
    return [each for each in parent.iterchildren(etree.Element) if _name(each.tag) == name]


def _attribute(element: Element, name: str) -> str:
    return next((str(value).strip() for key, value in element.items() if _name(key) == name), "")


def _language(element: Element) -> str:
    return _attribute(element, "lang").casefold()


def _text(element: Element) -> str:
    return plain("".join(map(str, element.itertext())))
