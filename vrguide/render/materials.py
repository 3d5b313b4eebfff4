"""Turns a material into what surface.frag needs: switches, a uniform block and textures."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from vrguide.assets.model import Material, Texture
from vrguide.render.detail import Shading
from vrguide.render.vertices import maps_of, uv_sets
from vrguide.space import Floats

_MATTE = 0.85  # a rougher non-metal's highlight is too faint to be worth working out
_LEAST_ACTOR_TAPS = 4


def cutout_switches(material: Material) -> dict[str, int]:
    """Those that decide which pixels a surface covers."""
    masked = material.alpha_mode == "MASK"
    return {
        "MASK": masked,
        "COLOUR_MAP": _uv_slot(material, material.colour_map) if masked else 0,
        "MOVED_UVS": masked and _is_moved(material.colour_map),
    }


def evidence_switches(material: Material, shading: Shading) -> dict[str, int]:
    return {
        "MASK": material.alpha_mode == "MASK",
        "COLOUR_MAP": _uv_slot(material, material.colour_map),
        "MOVED_UVS": _is_moved(material.colour_map),
        "FOLIAGE": material.foliage,
        "SWAY": material.sway != 0,
        "MULTISAMPLED": shading.samples > 1,
        **light_switches(shading, actor=False),
    }


def surface_switches(material: Material, shading: Shading, *, flat: bool, actor: bool) -> dict[str, int]:
    maps = maps_of(material)
    if not (shading.normal_maps or actor):
        maps["NORMAL"] = None
    return {
        **{f"{name}_MAP": _uv_slot(material, texture) for name, texture in maps.items()},
        "MOVED_UVS": any(map(_is_moved, maps.values())),
        "MASK": material.alpha_mode == "MASK",
        "BLEND": material.alpha_mode == "BLEND",
        "TWO_SIDED": material.double_sided and not material.foliage,
        "UNLIT": material.unlit,
        "FOLIAGE": material.foliage,
        "SHINY": _is_shiny(material),
        "DEFERRED": is_deferred(material, shading, actor=actor),
        "FLICKER": material.flicker > 0,
        "SWAY": material.sway != 0,
        "MULTISAMPLED": shading.samples > 1,
        "FLAT": flat,
        **light_switches(shading, actor=actor),
    }


def light_switches(shading: Shading, *, actor: bool) -> dict[str, int]:
    return {
        "ACTOR": actor,
        "SHADOW_TAPS": max(shading.shadow_taps, _LEAST_ACTOR_TAPS) if actor else shading.shadow_taps,
        "CLOUD_SHADOWS": shading.fine and not actor,
    }


def is_deferred(material: Material, shading: Shading, *, actor: bool) -> bool:
    """Whether a colour, a normal and a share of sky say all that lighting it needs."""
    special = (
        material.unlit or any(material.emissive) or material.alpha_mode == "BLEND" or _is_shiny(material)
    )
    return shading.deferred and not (actor or special)


def material_uniforms(material: Material, labels: int = 0) -> Floats:
    """The `Material` block of material.glsl."""
    rows = [
        material.colour,
        (*material.emissive, material.flicker),
        (material.metallic, material.roughness, material.normal_scale, material.occlusion_strength),
        (material.alpha_cutoff, material.scattering, 0, 0),
    ]
    for texture in maps_of(material).values():
        texture = texture or Texture(b"")
        cosine, sine = math.cos(texture.rotation), math.sin(texture.rotation)
        (across, down), (left, top) = texture.scale, texture.offset
        rows += [(cosine * across, sine * down, left, 0), (-sine * across, cosine * down, top, 0)]
    bits = np.frombuffer(labels.to_bytes(16, "little"), np.float32)
    return np.concatenate([np.array(rows, np.float32), bits[None]])


def without_images(material: Material) -> Material:
    """All that is still needed of it once its textures are on the graphics card."""
    fields = ((name, getattr(material, name)) for name in material.__dataclass_fields__)
    maps: dict[str, Any] = {n: replace(each, image=b"") for n, each in fields if isinstance(each, Texture)}
    return replace(material, **maps)


def _uv_slot(material: Material, texture: Texture | None) -> int:
    """0 for no map, else 1 or 2 for the half of the vertex's UVS row."""
    if texture is None:
        return 0
    return 2 if uv_sets(material)[1:] == [texture.uv_set] else 1


def _is_moved(texture: Texture | None) -> bool:
    return texture is not None and (*texture.offset, texture.rotation, *texture.scale) != (0, 0, 0, 1, 1)


def _is_shiny(material: Material) -> bool:
    smooth = material.roughness < _MATTE or material.metallic_roughness_map is not None
    return (smooth or material.metallic > 0) and not material.foliage
