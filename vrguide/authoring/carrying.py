"""Keeps what stands on a scan where it belongs, when the scan is turned, rescaled or replaced."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from vrguide.assets.model import Model, Node
from vrguide.assets.placement import split_matrix
from vrguide.authoring.draft.sections import Keys
from vrguide.authoring.draft.settings import look_up
from vrguide.authoring.placing import propose_feature
from vrguide.nav.baked import BakedGround
from vrguide.nav.reach import ON_THE_GROUND
from vrguide.site.scan import Scan
from vrguide.site.site import Feature, Site
from vrguide.space import ORIGIN, Floats, Point, as_point, compose

# The settings of site.toml that lie on the scan. A * stands for each entry of a table or a list.
_OWNERS = ("visitor", "characters.*", "props.*", "markers.*")
_POINTS = (
    *(f"{owner}.position" for owner in (*_OWNERS, "objects.*", "lights.*", "sounds.*")),
    *("features.*.activation.*.position", "features.*.guide", "features.*.location", "places.*"),
)
_DIRECTIONS = tuple(f"{owner}.facing" for owner in _OWNERS)
_OUTLINES = (
    "ground.boundary",
    "keep_out.*.outline",
    "rooms.*.outline",
    "floors.*.outline",
    "evidence.*.outline",
)
_HEIGHTS = ("rooms.*.heights", "floors.*.heights", "evidence.*.above", "evidence.*.below")
_LISTS = ("features", "activation", "markers", "objects", "lights", "keep_out", "evidence")
_LEAST_OVERLAP = 0.02  # of two scans of one place, as a share of what they cover together


def carried_settings(settings: dict[str, Any], linear: Floats) -> Iterator[tuple[Keys, Any]]:
    """The changes to site.toml when the scan goes through `linear` (3, 3), about the site's origin."""
    scale = float(np.cbrt(np.linalg.det(linear)))
    for patterns, matrix in ((_POINTS, linear), (_DIRECTIONS, linear / scale), (_OUTLINES, linear[::2, ::2])):
        for keys, values in _numbers(settings, patterns):
            if values.shape[-1:] == (len(matrix),):
                moved = values @ matrix.T
                if patterns is not _DIRECTIONS or moved[..., ::2].any():
                    yield keys, moved.tolist()
    for keys, values in _numbers(settings, _HEIGHTS):
        yield keys, (values * scale).tolist()
    if turn_deg := math.degrees(math.atan2(-linear[2, 0], linear[0, 0])):
        for keys in _matches(settings, ["objects", "*"]):
            turned = float(str(look_up(settings, (*keys, "turn")) or 0).replace(",", ".")) + turn_deg
            yield (*keys, "turn"), (turned + 180) % 360 - 180


def moved_model(model: Model, linear: Floats, shift: Point = ORIGIN) -> Model:
    """`linear` turns, and scales alike in every direction."""
    matrix = np.eye(4)
    matrix[:3, :3] = linear
    _, rotation, (scale, _, _) = split_matrix(matrix)

    def moved(node: Node) -> Node:
        return replace(
            node,
            translation=as_point(linear @ node.translation + shift),
            rotation=compose(rotation, node.rotation),
            scale=as_point(np.multiply(node.scale, scale)),
        )

    return replace(model, nodes=tuple(moved(node) if node.parent is None else node for node in model.nodes))


def fit(old: Scan, old_bounds: Floats, new: Scan, new_bounds: Floats) -> tuple[Floats, Floats, bool]:
    """`linear` and `shift` from the old scan's site to its replacement's, and whether that is sure.

    The new file has the old one's numbers, with the unit or the axis put right; or the same true positions
    in another unit. Whichever makes the two cover the same ground is taken. Failing both, their middles meet.
    """
    upright_old, upright_new = (replace(scan, turn_deg=0).linear for scan in (old, new))
    corners = np.array(list(product(*old_bounds.T)))
    trials = []
    for new_from_old in (np.linalg.inv(upright_new) @ upright_old, np.eye(3)):
        linear = new.linear @ new_from_old @ np.linalg.inv(old.linear)
        shift = new.to_site(new_from_old @ old.origin)
        trials.append((_overlap(corners @ linear.T + shift, new_bounds), linear, shift))
    overlap, linear, shift = max(trials, key=lambda trial: round(trial[0], 6))
    if overlap >= _LEAST_OVERLAP:
        return linear, shift, True
    linear = trials[0][1]
    return linear, _middle_below(new_bounds) - _middle_below(corners @ linear.T), False


def standing_again(site: Site, ground: BakedGround, *, rescaled: bool) -> dict[str, Feature]:
    """The features whose stands have changed: set down on the new ground, or else proposed anew.

    People keep their size, so after rescaling the old distances between them would be of no use.
    """
    everything = {
        name: each for name, each in {**site.shelved, **site.features}.items() if name not in site.awaiting
    }
    kept = {
        name: found
        for name, each in everything.items()
        if not rescaled and (found := _set_down(each, ground))
    }
    for name, feature in everything.items():
        if name not in kept:
            fresh = propose_feature(ground, name, feature.locations[0], kept.values(), site.visitor.position)
            # Scripts may name a second or a third point.
            kept[name] = replace(
                feature,
                activations=fresh.activations * len(feature.activations),
                guide_points=fresh.guide_points * len(feature.guide_points),
            )
    return {name: feature for name, feature in kept.items() if feature != everything[name]}


def set_down(point: Point, ground: BakedGround) -> Point | None:
    """A point that is as good as on the ground stays as it was written."""
    found = ground.nearest(point, ON_THE_GROUND)
    return found and (point if math.dist(found, point) < 0.05 else as_point(np.round(found, 2)))


def _set_down(feature: Feature, ground: BakedGround) -> Feature | None:
    zones = [
        replace(z, position=found) for z in feature.activations if (found := set_down(z.position, ground))
    ]
    guides = [found for point in feature.guide_points if (found := set_down(point, ground))]
    if len(zones) + len(guides) < len(feature.stands()):
        return None
    return replace(feature, activations=tuple(zones), guide_points=tuple(guides))


def _numbers(settings: dict[str, Any], patterns: tuple[str, ...]) -> Iterator[tuple[Keys, Floats]]:
    for pattern in patterns:
        for keys in _matches(settings, pattern.split(".")):
            written = np.array(look_up(settings, keys), dtype=str)
            if written.size:
                yield keys, np.char.replace(written, ",", ".").astype(float)


def _matches(settings: dict[str, Any], pattern: list[str], keys: Keys = ()) -> Iterator[Keys]:
    value = look_up(settings, keys)
    if value is None:
        return
    if not pattern:
        yield keys
    elif pattern[0] != "*":
        yield from _matches(settings, pattern[1:], (*keys, pattern[0]))
    elif keys[-1] in _LISTS and isinstance(value, dict):  # a single one, without brackets
        yield from _matches(settings, pattern[1:], keys)
    else:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _matches(settings, pattern[1:], (*keys, key))


def _overlap(points: Floats, box: Floats) -> float:
    """Of volumes. Each is padded, so that flat ground has one."""
    first, second = (np.array([each.min(axis=0) - 0.5, each.max(axis=0) + 0.5]) for each in (points, box))
    shared = np.maximum(np.minimum(first[1], second[1]) - np.maximum(first[0], second[0]), 0).prod()
    return float(shared / (np.ptp(first, axis=0).prod() + np.ptp(second, axis=0).prod() - shared))


def _middle_below(points: Floats) -> Floats:
    low, high = points.min(axis=0), points.max(axis=0)
    return np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
