"""All that can be selected in a site, and the handles by which it is moved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Final, Literal, TypeAlias

from vrguide.site.site import Site
from vrguide.space import Point

Kind: TypeAlias = Literal[
    "site", "sky", "visitor", "feature", "activation", "guide", "location", "character", "object", "light",
    "sound", "prop", "place", "keep_out", "corner", "boundary", "edge",
]  # fmt: skip
Keys: TypeAlias = tuple[str | int, ...]

POINTS: Final = ("activation", "guide", "location")
ON_FOOT = ("activation", "guide", "visitor", "character", "corner", "edge")  # these belong on a floor
_WHOLES: dict[str, Kind] = {"corner": "keep_out", "edge": "boundary", **dict.fromkeys(POINTS, "feature")}
_TABLES = {
    "feature": "features",
    "character": "characters",
    "object": "objects",
    "light": "lights",
    "sound": "sounds",
    "prop": "props",
    "place": "places",
    "keep_out": "keep_out",
}


@dataclass(frozen=True, slots=True)
class Thing:
    kind: Kind
    owner: str = ""  # its id, or that of the feature or area that it is part of
    index: int = 0

    @property
    def whole(self) -> "Thing":
        return Thing(_WHOLES.get(self.kind, self.kind), self.owner)

    @property
    def name(self) -> str:
        """As BML and the texts know it."""
        if self.kind in POINTS:
            return f"{self.owner}_{self.kind[0]}{self.index + 1}"
        if self.kind in ("corner", "edge") or self.index:
            return f"{self.whole.name} {self.index + 1}"
        return self.owner or self.kind

    @property
    def keys(self) -> Keys:
        """Where its whole is in site.toml."""
        kind = self.whole.kind
        if kind in _TABLES:
            return _TABLES[kind], self.owner
        return {"site": (), "boundary": ("ground",)}.get(kind, (kind,))


@dataclass(frozen=True, slots=True)
class Handle:
    thing: Thing
    position: Point
    yaw: float | None = None  # None if it does not turn
    scale: float | None = None
    radii: tuple[float, float] | None = None  # inner and outer


def handles_of(site: Site, height: Callable[[float, float], float]) -> dict[Thing, Handle]:
    """`height` gives the ground's at x and z, for the corners of areas."""
    found = [*_of_features(site), *_of_furniture(site)]
    found.append(Handle(Thing("visitor"), site.visitor.position, site.visitor.yaw))
    for name, character in site.characters.items():
        found.append(Handle(Thing("character", name), character.placement.position, character.placement.yaw))
    outlines = [(Thing("corner", area.id), area.outline) for area in site.keep_outs]
    for corner, outline in (*outlines, (Thing("edge"), site.boundary)):
        found += [
            Handle(replace(corner, index=at), (x, height(x, z), z)) for at, (x, z) in enumerate(outline)
        ]
    return {handle.thing: handle for handle in found}


def _of_features(site: Site) -> Iterator[Handle]:
    for name, feature in site.features.items():
        for at, zone in enumerate(feature.activations):
            yield Handle(Thing("activation", name, at), zone.position, radii=(zone.inner, zone.outer))
        yield from (Handle(Thing("guide", name, at), point) for at, point in enumerate(feature.guide_points))
        yield from (Handle(Thing("location", name, at), point) for at, point in enumerate(feature.locations))


def _of_furniture(site: Site) -> Iterator[Handle]:
    for name, each in site.objects.items():
        yield Handle(Thing("object", name), each.position, each.yaw, each.scale)
    for name, prop in site.props.items():
        if name not in site.objects and prop.position is not None:
            yield Handle(Thing("prop", name), prop.position)
    for name, sound in site.soundings.sounds.items():
        yield from (Handle(Thing("sound", name, at), point) for at, point in enumerate(sound.positions))
    yield from (Handle(Thing("light", name), light.position) for name, light in site.lights.items())
    yield from (Handle(Thing("place", name), point) for name, point in site.places.items())


def wholes_of(site: Site) -> list[Thing]:
    named: dict[Kind, list[str]] = {
        "feature": list(site.features),
        "character": list(site.characters),
        "object": list(site.objects),
        "light": list(site.lights),
        "sound": list(site.soundings.sounds),
        "keep_out": [area.id for area in site.keep_outs],
        "prop": [name for name in site.props if name not in site.objects],
        "place": list(site.places),
    }
    fixed = [Thing("site"), Thing("sky"), Thing("visitor"), *([Thing("boundary")] if site.boundary else [])]
    return [*(Thing(kind, name) for kind, names in named.items() for name in names), *fixed]


def previewed(site: Site, held: Handle | None) -> Site:
    """With the object or light that is being dragged where it now is."""
    if held is None:
        return site
    name = held.thing.owner
    if held.thing.kind == "object" and name in site.objects:
        moved = replace(site.objects[name], position=held.position, yaw=held.yaw or 0, scale=held.scale or 1)
        return replace(site, objects={**site.objects, name: moved})
    if held.thing.kind == "light" and name in site.lights:
        return replace(site, lights={**site.lights, name: replace(site.lights[name], position=held.position)})
    return site
