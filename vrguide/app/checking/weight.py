"""Whether a site is too heavy for a headset, and whether its model has a size that a place can have."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
from PIL import Image

from vrguide.app.loading import Premises
from vrguide.assets.model import Material, Model, Texture
from vrguide.assets.placement import bounds, drawn_triangles, model_from_nodes
from vrguide.render.work import MOST_MATERIALS, MOST_TEXTURE_MB, MOST_TRIANGLES
from vrguide.site.problems import Problem
from vrguide.site.site import Site

MOST_PEOPLE = 20  # each is posed in every frame

_BYTES_A_TEXEL = 4 * 4 / 3  # RGBA with mipmaps
_LEAST_SIDE, _MOST_SIDE = 1.5, 50_000.0  # metres


@dataclass(frozen=True, slots=True)
class Load:
    """One line of the budget."""

    what: str
    amount: int
    most: int
    remedy: str


def weigh(premises: Premises) -> list[Load]:
    site, scenery = premises.venue.site, premises.scenery
    people = [each for each in site.characters.values() if not each.offstage]
    triangles = _most_in_sight(scenery, site) if scenery else 0
    triangles += sum(
        drawn_triangles(model) for each in people if (model := premises.characters.get(each.model))
    )
    models = [*([scenery] if scenery else []), *premises.characters.values()]
    materials = {part.material for model in models for mesh in model.meshes for part in mesh.primitives}
    texels = sum(map(_texels, {image for material in materials for image in _images(material)}))
    reduce = "`vrguide new` reduces a model as it imports it."
    return [
        Load("triangles", triangles, MOST_TRIANGLES, f"Use a coarser model. {reduce}"),
        Load(
            "MB of textures",
            round(texels * _BYTES_A_TEXEL / 1e6),
            MOST_TEXTURE_MB,
            f"Halve the sides of the largest. {reduce}",
        ),
        Load("materials", len(materials), MOST_MATERIALS, "Let parts share materials."),
        Load(
            "characters on stage", len(people), MOST_PEOPLE, "Keep some offstage until a script needs them."
        ),
    ]


def weight_problems(premises: Premises) -> Iterator[Problem]:
    site = premises.venue.site
    for load in weigh(premises):
        if load.amount > load.most:
            cause = f"it is too heavy for a headset: {load.amount:,} {load.what}, of at most {load.most:,}"
            yield Problem(str(site.file), cause, load.remedy, "warning")


def size_problems(site: Site, scenery: Model) -> Iterator[Problem]:
    if not _LEAST_SIDE <= (side := float(np.ptp(bounds(scenery), axis=0).max())) <= _MOST_SIDE:
        remedy = "Its unit is probably not metres. Import it with `vrguide new` and the right --unit."
        yield Problem(f"{site.file}, model", f"the model is {side:.3g} m across", remedy, "warning")


def _most_in_sight(model: Model, site: Site) -> int:
    """Of the places where a visitor stands. Levels of detail and far plants count only within their range."""
    places = np.array(
        [site.visitor.position, *(a.position for each in site.features.values() for a in each.activations)]
    )
    sizes = [sum(len(part.triangles) for part in mesh.primitives) for mesh in model.meshes]
    seen = np.zeros(len(places), int)
    for node, matrix in zip(model.nodes, model_from_nodes(model), strict=True):
        if node.mesh is not None and node.visible:
            near, far = node.draw_range or (0.0, np.inf)
            away = np.linalg.norm(places - matrix[:3, 3], axis=1)
            seen += sizes[node.mesh] * ((near <= away) & (away < far))
    return int(seen.max())


def _images(material: Material) -> list[bytes]:
    values = (getattr(material, field.name) for field in fields(material))
    return [value.image for value in values if isinstance(value, Texture)]


def _texels(image: bytes) -> int:
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        opened = Image.open(io.BytesIO(image))  # reads only the header
    return opened.width * opened.height
