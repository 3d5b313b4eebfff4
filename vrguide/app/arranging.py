"""Draws a site whose objects, lights and sky keep changing, as they do in the editor."""

import numpy as np

from vrguide.app.furnishing import ObjectModel, light_nodes, object_node
from vrguide.app.loading import Premises
from vrguide.app.props import with_one_joint
from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.errors import InputError
from vrguide.frame import ActorPose
from vrguide.render.detail import Detail
from vrguide.render.renderer import Renderer
from vrguide.site.furniture import SiteObject
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.space import Floats

_UNKNOWN_SIZE = (0.5, 0.5, 0.5)  # of the box round an object whose model is missing


class Arrangement:
    """Objects are drawn as figures of one joint, so that moving one uploads a matrix and no triangles."""

    def __init__(self, premises: Premises, detail: Detail | None) -> None:
        site, self._period = premises.venue.site, premises.period
        self.renderer = Renderer(
            premises.bare,
            premises.characters,
            site.sky,
            detail=detail,
            swaps=premises.swaps,
            evidence=site.evidence.parts_in(self._period),
            adjustable=True,
        )
        self._models: dict[str, ObjectModel] = {}
        self._refused: dict[str, Problem] = {}

    @property
    def problems(self) -> list[Problem]:
        """Of the models that could not be loaded."""
        return list(self._refused.values())

    def show(self, site: Site, *, movable: bool = True) -> tuple[ActorPose, ...]:
        """Call it with the renderer entered, and add the poses to a snapshot's actors.

        A running visit draws the `movable` objects itself.
        """
        self.renderer.adjust(site.sky, Model(light_nodes(site, self._period), ()))
        named = {each.model for each in site.objects.values()}
        self._refused = {model: problem for model, problem in self._refused.items() if model in named}
        poses = []
        for name, each in site.objects.items():
            shown = movable if each.movable else each.stands_in(self._period)
            if shown and (loaded := self._load(site, name)):
                matrix = model_from_nodes(Model((object_node(name, each),), ())).astype(np.float32)
                morphs = np.zeros(len(loaded.model.morph_names), np.float32)
                poses.append(ActorPose(name, _key(each.model), matrix, morphs))
        return tuple(poses)

    def box(self, each: SiteObject) -> Floats:
        """(2, 3) corners about its position, scaled, before its turn."""
        loaded = self._models.get(each.model)
        size = np.multiply(loaded.size, each.scale) if loaded else np.array(_UNKNOWN_SIZE)
        corners: Floats = size * np.array([(-0.5, 0.0, -0.5), (0.5, 1.0, 0.5)])
        return corners

    def _load(self, site: Site, name: str) -> ObjectModel | None:
        model = site.objects[name].model
        if model not in self._models and model not in self._refused:
            try:
                loaded = ObjectModel.load(site, name)
                self.renderer.add_figure(_key(model), with_one_joint(loaded.model))
                self._models[model] = loaded
            except InputError as error:
                self._refused[model] = Problem.of(error)
        return self._models.get(model)


def _key(model: str) -> str:
    return f"object:{model}"
