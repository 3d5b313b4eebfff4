"""Draws surfaces: one indirect multi-draw for each material, for both eyes at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from OpenGL import GL

from vrguide.assets.model import Material
from vrguide.render.camera import Camera
from vrguide.render.detail import Shading
from vrguide.render.draws import Draws
from vrguide.render.gl import Defines, Objects, Programs, draw_indirect, stream, switch
from vrguide.render.labelling import PALETTE
from vrguide.render.materials import cutout_switches, evidence_switches, material_uniforms, surface_switches
from vrguide.render.textures import Textures
from vrguide.render.vertices import maps_of

Purpose = Literal["shadow", "colour", "evidence"]

_CAMERA_BLOCK, _MATERIAL_BLOCK = 0, 2

# The order of drawing. Cut-outs follow opaque things, which hide most of their costly overlap.
_MATTE, _MATTE_CUT, _OPAQUE, _CUT, _BLENDED = range(5)
_STAGES = {"OPAQUE": _OPAQUE, "MASK": _CUT, "BLEND": _BLENDED}
_DEFERRED_STAGES = {"OPAQUE": _MATTE, "MASK": _MATTE_CUT}


@dataclass(frozen=True, slots=True, eq=False)
class _Batch:
    material: Material
    vertex_array: int
    flat: bool
    actor: bool
    uniforms: int
    maps: tuple[tuple[int, int, int], ...]  # texture unit, texture and sampler


class Batches:
    """A batch is one material on the triangles of one vertex array, and is known by its number."""

    def __init__(self, objects: Objects, programs: Programs, *, software: bool) -> None:
        self._objects = objects
        self._programs = programs
        self._textures = Textures(objects, software=software)
        self._batches: list[_Batch] = []
        self._numbers: dict[tuple[Material, int, bool, int], int] = {}
        self._stages = np.zeros(0, int)
        self._casters = np.zeros(0, bool)
        self._chosen: dict[Purpose, list[int]] = {}
        self._camera, self._commands = objects.buffer(), objects.buffer()
        self._eyes = 1
        self._multisampled = False

    def add(
        self, material: Material, vertex_array: int, *, flat: bool, actor: bool = False, labels: int = 0
    ) -> int:
        key = material, vertex_array, flat, labels
        if key not in self._numbers:
            self._numbers[key] = len(self._batches)
            maps = tuple(self._load_maps(material))
            uniforms = self._objects.buffer(material_uniforms(material, labels))
            self._batches.append(_Batch(material, vertex_array, flat, actor, uniforms, maps))
        return self._numbers[key]

    def prepare(self, shading: Shading, common: Defines) -> None:
        """Links every batch's programs. Call it after the last `add`."""
        self._textures.blend_mipmaps(shading.fine)
        self._multisampled = shading.samples > 1
        self._chosen = {"shadow": [], "colour": []}
        stages = []
        for batch in self._batches:
            material = batch.material
            caster = {**common, **cutout_switches(material), "STEREO": 0, "SWAY": 0, "MULTISAMPLED": 0}
            surface = {**common, **surface_switches(material, shading, flat=batch.flat, actor=batch.actor)}
            self._chosen["shadow"].append(self._programs.get(("surface.vert", "caster.frag"), caster))
            self._chosen["colour"].append(self._programs.get(("surface.vert", "surface.frag"), surface))
            stages.append((_DEFERRED_STAGES if surface["DEFERRED"] else _STAGES)[material.alpha_mode])
        self._stages = np.array(stages, int)
        self._casters = (self._stages != _BLENDED) & [batch.material.casts_shadow for batch in self._batches]

    def prepare_evidence(self, shading: Shading, common: Defines) -> None:
        """After `prepare`. People, flames and water look as they always do."""
        self._chosen["evidence"] = [
            usual
            if batch.actor or batch.material.alpha_mode == "BLEND"
            else self._programs.get(
                ("surface.vert", "evidence.frag"),
                {**common, **PALETTE, **evidence_switches(batch.material, shading)},
            )
            for batch, usual in zip(self._batches, self._chosen["colour"], strict=True)
        ]

    def look_through(self, camera: Camera) -> None:
        self._eyes = len(camera.eyes)
        stream(self._camera, camera.uniforms())
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _CAMERA_BLOCK, self._camera)
        switch(GL.GL_CLIP_DISTANCE0, self._eyes > 1)

    def samples(self) -> Draws:
        """One triangle of each batch."""
        zeros = np.zeros(len(self._batches), int)
        return Draws(np.arange(len(zeros)), zeros, zeros + 1, zeros, np.zeros(len(zeros)))

    def in_order(self, draws: Draws) -> Draws:
        """For the three calls below: solid things from near to far, and blended ones from far to near."""
        nearest = np.full(len(self._batches), np.inf)
        np.minimum.at(nearest, draws.batches, draws.distances)
        stages = self._stages[draws.batches]
        ranks = np.where(stages == _BLENDED, -draws.distances, nearest[draws.batches])
        return draws[np.lexsort((draws.distances, draws.batches, ranks, stages))]

    def draw_matte(self, draws: Draws) -> None:
        self._submit(draws[self._stages[draws.batches] <= _MATTE_CUT], "colour")

    def draw_solid(self, draws: Draws, *, evidence: bool = False) -> None:
        """By `evidence`, it takes the place of `draw_matte` too."""
        stages = self._stages[draws.batches]
        purpose: Purpose = "evidence" if evidence else "colour"
        self._submit(draws[(stages == _OPAQUE) | (evidence & (stages == _MATTE))], purpose)
        switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, self._multisampled)
        self._submit(draws[(stages == _CUT) | (evidence & (stages == _MATTE_CUT))], purpose)
        GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_COVERAGE)

    def draw_blended(self, draws: Draws) -> None:
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        self._submit(draws[self._stages[draws.batches] == _BLENDED], "colour")
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)

    def draw_casters(self, draws: Draws) -> None:
        draws = draws[self._casters[draws.batches]]
        self._submit(draws[np.argsort(draws.batches, kind="stable")], "shadow")

    def _submit(self, draws: Draws, purpose: Purpose) -> None:
        if not len(draws):
            return
        stream(self._commands, draws.commands(self._eyes))
        GL.glBindBuffer(GL.GL_DRAW_INDIRECT_BUFFER, self._commands)
        programs = self._chosen[purpose]
        program = vertex_array = culled = None  # as they are set: each call saved is a few microseconds
        samplers: dict[int, int] = {}
        for number, start, length in draws.stretches():
            batch = self._batches[number]
            if program != programs[number]:
                GL.glUseProgram(program := programs[number])
            if vertex_array != batch.vertex_array:
                GL.glBindVertexArray(vertex_array := batch.vertex_array)
            if purpose != "shadow" or batch.material.alpha_mode == "MASK":
                GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _MATERIAL_BLOCK, batch.uniforms)
                for unit, texture, sampler in batch.maps:  # PyOpenGL takes far longer over one array
                    GL.glBindTextureUnit(unit, texture)
                    if samplers.get(unit) != sampler:
                        samplers[unit] = sampler
                        GL.glBindSampler(unit, sampler)
            # A roof with no underside must still cast a shadow, whichever way it faces the sun.
            if culled != (one_sided := purpose != "shadow" and not batch.material.double_sided):
                switch(GL.GL_CULL_FACE, culled := one_sided)
            draw_indirect(start, length)
        GL.glDisable(GL.GL_CULL_FACE)

    def _load_maps(self, material: Material) -> Iterator[tuple[int, int, int]]:
        for unit, (name, texture) in enumerate(maps_of(material).items()):
            if texture:
                cut = name == "COLOUR" and material.alpha_mode == "MASK"
                image = self._textures.image(
                    texture,
                    f"material {material.name!r}",
                    colour=name in ("COLOUR", "EMISSIVE"),
                    cutoff=material.alpha_cutoff if cut else None,
                )
                yield unit, image, self._textures.sampler(texture)
