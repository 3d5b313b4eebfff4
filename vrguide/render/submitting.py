"""Hands a pass's draws to the driver from compiled code, which spares Python some four hundred calls."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray
from OpenGL.raw.GL.VERSION import GL_1_0, GL_1_5, GL_2_0, GL_3_0, GL_4_3, GL_4_4

from vrguide.compiled import compiled, portable
from vrguide.render.draws import BLENDED, CUT
from vrguide.space import Ints

# The driver's functions that `submit` calls, and OpenGL's numbers for what it passes them.
FUNCTIONS = (
    GL_2_0.glUseProgram,
    GL_3_0.glBindVertexArray,
    GL_1_5.glBindBuffer,
    GL_3_0.glBindBufferBase,
    GL_4_4.glBindTextures,
    GL_4_4.glBindSamplers,
    GL_1_0.glEnable,
    GL_1_0.glDisable,
    GL_4_3.glMultiDrawElementsIndirect,
)
_USE, _VERTEX_ARRAY, _BUFFER, _BLOCK, _TEXTURES, _SAMPLERS, _ENABLE, _DISABLE, _DRAW = range(len(FUNCTIONS))
_TRIANGLES, _CULL_FACE, _UNSIGNED_INT, _UNIFORM_BUFFER, _INDIRECT_BUFFER = 4, 0xB44, 0x1405, 0x8A11, 0x8F3F
_MATERIAL_BLOCK, _COMMAND_BYTES = 2, 20

_BATCH = np.dtype(
    [(name, np.int64) for name in ("vertex_array", "uniforms", "one_sided", "units", "textures", "samplers")]
)


class Bindings(NamedTuple):
    """What each batch needs bound. Its `textures` and `samplers` are where their lists begin in `names`."""

    batches: NDArray[Any]
    names: NDArray[np.uint32]


class Binding(NamedTuple):
    vertex_array: int
    uniforms: int
    one_sided: bool
    textures: tuple[int, ...]  # a name for each unit, from the first
    samplers: tuple[int, ...]


def tabulate_bindings(bindings: Sequence[Binding]) -> Bindings:
    """Equal lists share their place, so that `submit` can tell when it need not bind them again."""
    names: list[int] = []
    places: dict[tuple[int, ...], int] = {}
    for listed in dict.fromkeys(each for one in bindings for each in (one.textures, one.samplers)):
        places[listed] = len(names)
        names += listed
    rows = [(*one[:3], len(one.textures), places[one.textures], places[one.samplers]) for one in bindings]
    return Bindings(np.array(rows, _BATCH), np.array(names, np.uint32))


def _typed_call(_: object, address: Any, arguments: Any) -> tuple[object, Callable[..., object]]:
    """Calls the C function at `address`. Every 64-bit convention passes a whole number in a whole word."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> object:
        words = [
            context.cast(builder, builder.extract_value(values[1], place), kind, types.int64)
            for place, kind in enumerate(signature.args[1])
        ]
        kind = ir.FunctionType(ir.VoidType(), [ir.IntType(64)] * len(words))
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), words)
        return context.get_dummy_value()

    return types.void(address, arguments), generate


_call = cast("Callable[[int, tuple[int, ...]], None]", intrinsic(_typed_call))


@portable
def _bind_units(function: int, names: NDArray[np.uint32], first: int, units: int, bound: int) -> int:
    if first != bound:
        _call(function, (0, units, names[first:].ctypes.data))
    return first


@compiled
def submit(
    driver: Ints,
    batches: NDArray[Any],
    names: NDArray[np.uint32],
    programs: Ints,
    commands: int,
    stretches: Ints,
    stages: int,
    lit: bool,
) -> int:
    """Draws those stretches of `as_commands` whose stage is a bit of `stages`. Returns how many.

    A change of program costs the driver most, so each is used once, unless blending fixes the order.
    """
    done, count = np.empty(len(stretches), np.bool_), 0
    for row in range(len(stretches)):
        done[row] = not stages >> stretches[row, 0] & 1
        count += not done[row]
    if not count:
        return 0
    _call(driver[_BUFFER], (_INDIRECT_BUFFER, commands))
    vertex_array = textures = samplers = culled = -1  # as they are set
    for first in range(len(stretches)):
        if done[first]:
            continue
        program = programs[stretches[first, 1]]
        _call(driver[_USE], (program,))
        for row in range(first, len(stretches)):
            stage, batch = stretches[row, 0], batches[stretches[row, 1]]
            if done[row] or programs[stretches[row, 1]] != program:
                if stage == BLENDED:
                    break
                continue
            if vertex_array != batch.vertex_array:
                vertex_array = batch.vertex_array
                _call(driver[_VERTEX_ARRAY], (vertex_array,))
            if lit or stage == CUT:
                _call(driver[_BLOCK], (_UNIFORM_BUFFER, _MATERIAL_BLOCK, batch.uniforms))
                textures = _bind_units(driver[_TEXTURES], names, batch.textures, batch.units, textures)
                samplers = _bind_units(driver[_SAMPLERS], names, batch.samplers, batch.units, samplers)
            # A roof with no underside must still cast a shadow, whichever way it faces the sun.
            if culled != batch.one_sided * lit:
                culled = batch.one_sided * lit
                _call(driver[_ENABLE if culled else _DISABLE], (_CULL_FACE,))
            start, length = stretches[row, 2] * _COMMAND_BYTES, stretches[row, 3]
            _call(driver[_DRAW], (_TRIANGLES, _UNSIGNED_INT, start, length, 0))
            done[row] = True
    _call(driver[_DISABLE], (_CULL_FACE,))
    return count
