"""Reads `life.toml`, for a site whose other files have been read."""

from collections.abc import Collection

from vrguide.site.fields import Fields
from vrguide.site.life.life import (
    ANYONE,
    HOME,
    OWN_CAMERA,
    OWN_TEXTURE,
    THEM,
    Life,
    Node,
    Shot,
    State,
    TextureSwap,
    Transition,
    below,
)
from vrguide.site.life.trees import BODILESS, LONGEST, TreeReader, folded, words
from vrguide.site.site import EGO, GUIDE, Site
from vrguide.space import as_point

LIFE_FILE, LIFE_FORMAT = "life.toml", 1
MOST_TEXTURES = 50
_NEWS = {"featurestart": "feature", "featureend": "feature", "featureabort": "feature", "tourend": "tour"}
_BRIGHTEST = 8.0


def read_life(root: Fields, site: Site) -> Life:
    textures, cameras = root.table("textures"), root.table("cameras")
    scenario, lives = root.table("scenario"), root.table("lives")
    reader = TreeReader(root, _names(site, textures, cameras, scenario))
    if len(textures.names()) > MOST_TEXTURES:
        textures.complain("", f"there are more than {MOST_TEXTURES}", "Remove some.")
    trees = {}
    for written in lives.names():
        name = reader.checked(lives, written, "wearer", written)
        trees[name] = reader.tree(lives.table(written))
        if name == GUIDE:
            lives.complain(written, "the guide leads the tour", "Give this life to another character.")
        elif name in site.props:
            _refuse_bodily(trees[name], lives, written, "a prop")
    life = Life(
        trees,
        {folded(name): _state(scenario.table(name), reader) for name in scenario.names()},
        {folded(name): _texture(textures.table(name), reader) for name in textures.names()},
        {folded(name): _shot(cameras.table(name), reader) for name in cameras.names()},
    )
    root.refuse_strangers()
    return life


def _names(site: Site, textures: Fields, cameras: Fields, scenario: Fields) -> dict[str, Collection[str]]:
    people, shots = {EGO, *site.characters}, set(map(folded, cameras.names()))
    things = {*people, *site.props, *site.targets()}
    return {
        "place": {*things, HOME, THEM},
        "target": {*things, *shots, HOME, THEM},
        "subject": things,
        "person": {*people, ANYONE},
        "sensed": {*people, *site.props, ANYONE},
        "wearer": {*site.characters, *site.props},
        "character": site.characters,
        "prop": site.props,
        "feature": site.features,
        "tour": site.tours,
        "row": {name for (name, _), text in site.texts.items() if text.body},
        "texture": {*map(folded, textures.names()), OWN_TEXTURE},
        "camera": {*shots, OWN_CAMERA},
        "state": set(map(folded, scenario.names())),
        "occasion": (*_NEWS, "event"),
        "manner": ("walk", "jog", "run", "strafe", "step", "jump"),
        "influence": ("eyes", "head", "shoulder", "waist", "whole"),
    }


def _refuse_bodily(tree: Node, fields: Fields, key: str, who: str) -> None:
    for kind in dict.fromkeys(node.kind for node in below(tree) if node.kind not in BODILESS):
        fields.complain(key, f'{who} has no body for "{kind}"', "Move that to a character's life.")


def _state(fields: Fields, reader: TreeReader) -> State:
    conduct = None
    if fields.get("enter", dict, {}):
        conduct = reader.tree(fields.table("enter"))
        _refuse_bodily(conduct, fields, "enter", "the scenario")
    return State(conduct, tuple(_transition(each, reader) for each in fields.tables("next")))


def _transition(fields: Fields, reader: TreeReader) -> Transition:
    on = " ".join(folded(fields.get("on", str, "")).split())
    occasion, _, subject = on.partition(" ")
    if on and reader.checked(fields, "on", "occasion", occasion) in _NEWS and subject:
        reader.checked(fields, "on", _NEWS[occasion], subject)
    to = reader.checked(fields, "to", "state", fields.get("to", str))
    return Transition(to, on, reader.conditions(fields, "when"), fields.number("after", 0.0, 0, LONGEST))


def _texture(fields: Fields, reader: TreeReader) -> TextureSwap:
    wearers = tuple(reader.checked(fields, "of", "wearer", name) for name in words(fields, "of"))
    if not wearers:
        fields.complain("of", "it is for nobody", "Name a character or a prop.")
    tint = fields.numbers("tint", dict.fromkeys(("red", "green", "blue"), (0.0, _BRIGHTEST)))
    return TextureSwap(
        fields.place(),
        wearers,
        folded(fields.get("material", str, "")),
        as_point(tint or (1.0, 1.0, 1.0)),
        fields.get("image", str, "").strip(),
        fields.get("worn", bool, False),
    )


def _shot(fields: Fields, reader: TreeReader) -> Shot:
    target = reader.checked(fields, "target", "subject", fields.get("target", str))
    return Shot(fields.point("position"), target)
