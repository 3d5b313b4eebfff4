"""Loads a site's props, and finds what is wrong with where they lie."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vrguide.assets.gltf_reader import read_model
from vrguide.assets.model import Model, Node, Skin
from vrguide.bml.actions import Handling
from vrguide.bml.timing import Refusal
from vrguide.body.prop_shapes import PropShape
from vrguide.errors import InputError, suggest
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import BUILTIN, GUIDE, Site
from vrguide.visit.prop_poses import SPARK_COUNT, SPARKS, model_key
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide_scenes.things.tools import THINGS, sparks

_SUNK = 0.03  # metres


def load_props(site: Site) -> tuple[dict[str, PropShape], dict[str, Model]]:
    """The shapes by prop, and the models that the renderer needs by their keys."""
    shapes, models, problems = dict[str, PropShape](), dict[str, Model](), list[Problem]()
    for name, prop in site.props.items():
        place, key = _place(site, name), model_key(prop)
        try:
            if key not in models:
                models[key] = with_one_joint(prop_model(prop.model, site, place))
            shapes[name] = PropShape.from_model(models[key], prop, place)
        except InputError as error:
            problems.append(Problem.of(error))
    refuse_errors(problems)
    if any(shape.work for shape in shapes.values()):
        models[SPARKS] = sparks(SPARK_COUNT)
    return shapes, models


def prop_problems(venue: Venue) -> Iterator[Problem]:
    site = venue.site
    for name, prop in site.props.items():
        if prop.holder:
            continue
        place, floor = _place(site, name), venue.ground.height(prop.position)
        if floor is not None and floor - prop.position[1] > _SUNK:
            yield Problem(place, "it lies under the ground", f"Raise it to {floor:.2f}.", "warning")
        empty_handed = replace(venue, site=replace(site, props={name: prop}))
        troupe = Visit(empty_handed, site.languages[0], None, 0).troupe
        if isinstance(refusal := troupe.plan(GUIDE, Handling("GRASP", name)), Refusal):
            cause, _, remedy = refusal.message.partition(". ")
            yield Problem(place, cause, remedy, "warning")


def _place(site: Site, name: str) -> str:
    return f"{site.file}, {'objects' if name in site.objects else 'props'}.{name}"


def prop_model(name: str, site: Site, place: str) -> Model:
    if not name.casefold().startswith(BUILTIN):
        return read_model(site.locate(name, place))
    if make := THINGS.get(name[len(BUILTIN) :].casefold()):
        return make()
    raise InputError(place, f'there is no prop model "{name}"', suggest(name, [BUILTIN + n for n in THINGS]))


def with_one_joint(model: Model) -> Model:
    """All of it follows a new joint at its origin."""
    nodes = (*(replace(node, skin=None) for node in model.nodes), Node("prop"))
    return replace(model, nodes=nodes, skins=(Skin((len(model.nodes),), np.eye(4)[None]),), clips=())
