"""Puts a site's objects and lights into its scenery, where they are drawn, cast shadows and stop walkers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from vrguide.app.props import prop_model
from vrguide.assets.joining import with_parts
from vrguide.assets.model import Light, Model, Node
from vrguide.assets.placement import bounds, drawn_triangles
from vrguide.errors import InputError
from vrguide.site.furniture import SiteLight, SiteObject
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import Site
from vrguide.space import Point, as_point

NOTHING = Model((), ())


@dataclass(frozen=True, slots=True, eq=False)
class ObjectModel:
    model: Model  # the middle of its underside is at its origin
    size: Point

    @classmethod
    def load(cls, site: Site, name: str) -> "ObjectModel":
        place = f"{site.file}, objects.{name}"
        model = prop_model(site.objects[name].model, site, place)
        if not drawn_triangles(model):
            raise InputError(place, "the model has no visible triangles", "Export it with its meshes.")
        low, high = bounds(model)
        shift = as_point((-(low[0] + high[0]) / 2, -low[1], -(low[2] + high[2]) / 2))
        return cls(with_parts(NOTHING, [(Node(translation=shift), model)]), as_point(high - low))


def load_objects(site: Site) -> dict[str, ObjectModel]:
    """By the names of the models."""
    models, problems = dict[str, ObjectModel](), list[Problem]()
    for name, each in site.objects.items():
        try:
            if each.model not in models:
                models[each.model] = ObjectModel.load(site, name)
        except InputError as error:
            problems.append(Problem.of(error))
    refuse_errors(list(dict.fromkeys(problems)))
    return models


def measured(site: Site, models: Mapping[str, ObjectModel], period: str | None) -> Site:
    """Each object knows its size. One of another period stays a target, but nobody can point it out."""
    objects = {
        name: replace(
            each,
            size=as_point(np.multiply(models[each.model].size, each.scale)),
            selectable=each.selectable and (each.movable or each.stands_in(period)),
        )
        for name, each in site.objects.items()
    }
    return replace(site, objects=objects)


def furnished(scenery: Model, site: Site, models: Mapping[str, ObjectModel], period: str | None) -> Model:
    parts = [
        (object_node(name, each), models[each.model].model)
        for name, each in site.objects.items()
        if each.stands_in(period)
    ]
    parts += [(node, NOTHING) for node in light_nodes(site, period)]
    return with_parts(scenery, parts) if parts else scenery


def object_node(name: str, each: SiteObject) -> Node:
    turn = (0.0, math.sin(each.yaw / 2), 0.0, math.cos(each.yaw / 2))
    return Node(name, None, each.position, turn, (each.scale, each.scale, each.scale), solid=each.solid)


def light_nodes(site: Site, period: str | None) -> tuple[Node, ...]:
    return tuple(
        Node(name, translation=each.position, light=_light(each))
        for name, each in site.lights.items()
        if not each.periods or period in each.periods
    )


def _light(each: SiteLight) -> Light:
    return Light(as_point(np.power(each.colour, 2.2)), each.intensity, each.reach, each.flicker)
