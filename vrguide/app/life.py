"""What a site's life needs from its models and sounds: the materials of its textures, and known names."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from vrguide.assets.images import check_image
from vrguide.assets.model import Material, Model, Swaps, Texture
from vrguide.errors import InputError, suggest
from vrguide.files import is_file, read_bytes, site_file
from vrguide.site.life.life import TextureSwap
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import Site
from vrguide.visit.prop_poses import model_key

_MOST_BYTES = 50_000_000  # of an image


def load_swaps(site: Site, models: Mapping[str, Model]) -> dict[str, Swaps]:
    """By model."""
    swaps: dict[str, dict[str, dict[Material, Material]]] = {}
    problems = []
    for name, swap in site.life.textures.items():
        try:
            image = _image(swap, site.file.parent) if swap.image else None
            for who in swap.of:
                key = site.characters[who].model if who in site.characters else model_key(site.props[who])
                swaps.setdefault(key, {})[name] = _swapped(swap, who, models[key], image)
        except InputError as error:
            problems.append(Problem.of(error))
    refuse_errors(problems)
    return {**swaps}


def refuse_unknown_sounds(site: Site, known: Collection[str]) -> None:
    unknown = [
        (node, name) for node in site.life.actions("sound") for name in node.values if name not in known
    ]
    refuse_errors(
        [Problem(n.place, f'there is no sound "{name}"', suggest(name, known)) for n, name in unknown]
    )


def _swapped(swap: TextureSwap, who: str, model: Model, image: bytes | None) -> dict[Material, Material]:
    materials = dict.fromkeys(part.material for mesh in model.meshes for part in mesh.primitives)
    chosen = [each for each in materials if swap.material in ("", each.name.casefold())]
    if not chosen:
        remedy = suggest(swap.material, [each.name for each in materials])
        raise InputError(swap.place, f'"{who}" has no material "{swap.material}"', remedy)
    if image and not any(each.colour_map for each in chosen):
        raise InputError(
            swap.place, f'"{who}" has no image there to replace', "Use a tint, or texture the model."
        )
    return {each: _changed(each, swap, image) for each in chosen}


def _changed(material: Material, swap: TextureSwap, image: bytes | None) -> Material:
    (red, green, blue, alpha), tint = material.colour, swap.tint
    picture: Texture | None = material.colour_map
    return replace(
        material,
        colour=(red * tint[0], green * tint[1], blue * tint[2], alpha),
        colour_map=replace(picture, image=image) if picture and image else picture,
    )


def _image(swap: TextureSwap, folder: Path) -> bytes:
    path = site_file(folder, swap.image, swap.place)
    if not is_file(path):
        cause = f'there is no file "{swap.image[:200]}" in the site\'s folder'
        raise InputError(swap.place, cause, "Put it there, or correct the name.")
    data = read_bytes(path, _MOST_BYTES)
    check_image(data, str(path))
    return data
