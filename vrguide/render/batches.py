"""Draws surfaces: one indirect multi-draw for each material, for both eyes at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from OpenGL import GL

from vrguide.assets.model import Material, Texture
from vrguide.render.camera import Camera
from vrguide.render.detail import Shading
from vrguide.render.draws import (
    BLENDED,
    CUT,
    LEFT_OUT,
    MATTE,
    MATTE_CUT,
    OPAQUE,
    Draws,
    as_commands,
    draws_of,
)
from vrguide.render.gl import Defines, Objects, Programs, address_of, stream, switch
from vrguide.render.labelling import PALETTE
from vrguide.render.materials import (
    cutout_switches,
    evidence_switches,
    material_uniforms,
    surface_switches,
    without_images,
)
from vrguide.render.submitting import FUNCTIONS, Binding, submit, tabulate_bindings
from vrguide.render.textures import Textures
from vrguide.render.vertices import maps_of
from vrguide.space import Ints

Purpose = Literal["shadow", "colour", "evidence"]

_CAMERA_BLOCK = 0
_SPARING_DENSITY = 310.0  # texels a metre: the pixels of a picture of 360 lines, at a metre
_NO_MAP = Texture(b"")
_STAGES = {"OPAQUE": OPAQUE, "MASK": CUT, "BLEND": BLENDED}
_DEFERRED_STAGES = {"OPAQUE": MATTE, "MASK": MATTE_CUT}


@dataclass(frozen=True, slots=True, eq=False)
class _Batch:
    material: Material
    flat: bool
    actor: bool
    binding: Binding


class Batches:
    """A batch is one material on the triangles of one vertex array, and is known by its number."""

    def __init__(self, objects: Objects, programs: Programs, *, software: bool, sparing: bool) -> None:
        """A `sparing` one serves only `SOFTWARE_STEPS`, and keeps out of memory what they hardly read."""
        self._objects, self._sparing = objects, sparing
        self._programs = programs
        self._textures = Textures(objects, software=software)
        self._batches: list[_Batch] = []
        self._numbers: dict[tuple[Material, int, bool, int], int] = {}
        self._chosen: dict[Purpose, Ints] = {}  # each batch's program
        self._camera, self._commands = objects.buffer(), objects.buffer()
        self._driver = np.array([address_of(function) for function in FUNCTIONS], np.int64)
        self._multisampled = False

    def add(
        self,
        material: Material,
        vertex_array: int,
        *,
        flat: bool,
        actor: bool = False,
        labels: int = 0,
        extent: float = math.inf,
    ) -> int:
        """`extent` is how many metres of the surface a texture's side spans."""
        key = material, vertex_array, flat, labels
        if key not in self._numbers:
            self._numbers[key] = len(self._batches)
            textures, samplers = zip(*self._load_maps(material, actor, extent), strict=True)
            uniforms = self._objects.buffer(material_uniforms(material, labels))
            binding = Binding(vertex_array, uniforms, not material.double_sided, textures, samplers)
            self._batches.append(_Batch(without_images(material), flat, actor, binding))
        return self._numbers[key]

    def let_go(self) -> None:
        """Frees the materials' image files."""
        self._numbers.clear()

    def prepare(self, shading: Shading, common: Defines) -> None:
        """Links every batch's programs. Call it after the last `add`."""
        self._textures.blend_mipmaps(shading.fine)
        self._multisampled = shading.samples > 1
        self._bindings = tabulate_bindings([batch.binding for batch in self._batches])
        shadow, colour, stages, caster_stages, casters = [], [], [], [], []
        opaque: dict[int, int] = {}  # to the sun, all that is opaque in a vertex array is one batch
        for number, batch in enumerate(self._batches):
            material, mode = batch.material, batch.material.alpha_mode
            caster = {**common, **cutout_switches(material), "STEREO": 0, "SWAY": 0, "MULTISAMPLED": 0}
            surface = {**common, **surface_switches(material, shading, flat=batch.flat, actor=batch.actor)}
            shadow.append(self._programs.get(("surface.vert", "caster.frag"), caster))
            colour.append(self._programs.get(("surface.vert", "surface.frag"), surface))
            stages.append((_DEFERRED_STAGES if surface["DEFERRED"] else _STAGES)[mode])
            caster_stages.append(_STAGES[mode] if material.casts_shadow and mode != "BLEND" else LEFT_OUT)
            vertex_array = batch.binding.vertex_array
            casters.append(opaque.setdefault(vertex_array, number) if mode == "OPAQUE" else number)
        self._chosen = {"shadow": np.array(shadow, np.int64), "colour": np.array(colour, np.int64)}
        self._to_eyes = np.arange(len(stages)), np.array(stages, np.int64)
        self._to_sun = np.array(casters, np.int64), np.array(caster_stages, np.int64)

    def prepare_evidence(self, shading: Shading, common: Defines) -> None:
        """After `prepare`. People, flames and water look as they always do."""
        programs = [
            usual
            if batch.actor or batch.material.alpha_mode == "BLEND"
            else self._programs.get(
                ("surface.vert", "evidence.frag"),
                {**common, **PALETTE, **evidence_switches(batch.material, shading)},
            )
            for batch, usual in zip(self._batches, self._chosen["colour"], strict=True)
        ]
        self._chosen["evidence"] = np.array(programs, np.int64)

    def samples(self) -> Draws:
        """One triangle of each batch."""
        return draws_of(np.arange(len(self._batches)), 0, 1)

    def line_up(self, camera: Camera, draws: Draws) -> int:
        """For the three calls below. Returns the number of triangles in each eye."""
        return self._line_up(camera, draws, *self._to_eyes)

    def draw_matte(self) -> None:
        self._submit("colour", 1 << MATTE | 1 << MATTE_CUT)

    def draw_solid(self, *, evidence: bool = False) -> None:
        """By `evidence`, it takes the place of `draw_matte` too."""
        purpose: Purpose = "evidence" if evidence else "colour"
        self._submit(purpose, evidence << MATTE | 1 << OPAQUE)
        switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, self._multisampled)
        self._submit(purpose, evidence << MATTE_CUT | 1 << CUT)
        GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_COVERAGE)

    def draw_blended(self) -> None:
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        self._submit("colour", 1 << BLENDED)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)

    def draw_casters(self, camera: Camera, draws: Draws) -> None:
        self._line_up(camera, draws, *self._to_sun)
        self._submit("shadow", 1 << OPAQUE | 1 << CUT)

    def _line_up(self, camera: Camera, draws: Draws, batches: Ints, stages: Ints) -> int:
        eyes = len(camera.eyes)
        stream(self._camera, camera.uniforms)
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _CAMERA_BLOCK, self._camera)
        switch(GL.GL_CLIP_DISTANCE0, eyes > 1)
        commands, self._stretches, triangles = as_commands(draws, batches, stages, eyes)
        stream(self._commands, commands)
        self._programs.work.triangles += triangles * eyes
        return triangles

    def _submit(self, purpose: Purpose, stages: int) -> None:
        """`stages` has a bit for each."""
        programs, lit = self._chosen[purpose], purpose != "shadow"
        self._programs.work.draw_calls += submit(
            self._driver, *self._bindings, programs, self._commands, self._stretches, stages, lit
        )

    def _load_maps(self, material: Material, actor: bool, extent: float) -> Iterator[tuple[int, int]]:
        """A texture and a sampler for each unit."""
        for name, texture in maps_of(material).items():
            if texture and (actor or name != "NORMAL" or not self._sparing):
                cut = name == "COLOUR" and material.alpha_mode == "MASK"
                image = self._textures.image(
                    texture,
                    f"material {material.name!r}",
                    colour=name in ("COLOUR", "EMISSIVE"),
                    cutoff=material.alpha_cutoff if cut else None,
                    enough=extent * _SPARING_DENSITY if self._sparing else math.inf,
                )
                yield image, self._textures.sampler(texture)
            else:
                yield 0, self._textures.sampler(_NO_MAP)  # the usual one, so that it seldom changes
