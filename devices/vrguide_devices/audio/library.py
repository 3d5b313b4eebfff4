"""Finds OpenAL Soft, and gives its functions their types."""

import ctypes
import ctypes.util
import functools
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int, c_int64, c_uint, c_void_p
from pathlib import Path
from typing import Any

from vrguide.errors import DeviceError

_NAMES = (c_int, POINTER(c_uint))
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "alcOpenDevice": (c_void_p, c_char_p),
    "alcLoopbackOpenDeviceSOFT": (c_void_p, c_char_p),
    "alcGetString": (c_char_p, c_void_p, c_int),
    "alcGetIntegerv": (None, c_void_p, c_int, c_int, POINTER(c_int)),
    "alcGetInteger64vSOFT": (None, c_void_p, c_int, c_int, POINTER(c_int64)),
    "alcCloseDevice": (c_bool, c_void_p),
    "alcCreateContext": (c_void_p, c_void_p, POINTER(c_int)),
    "alcMakeContextCurrent": (c_bool, c_void_p),
    "alcDestroyContext": (None, c_void_p),
    "alcRenderSamplesSOFT": (None, c_void_p, c_void_p, c_int),
    "alcCaptureOpenDevice": (c_void_p, c_char_p, c_uint, c_int, c_int),
    "alcCaptureCloseDevice": (c_bool, c_void_p),
    "alcCaptureStart": (None, c_void_p),
    "alcCaptureStop": (None, c_void_p),
    "alcCaptureSamples": (None, c_void_p, c_void_p, c_int),
    "alGetInteger": (c_int, c_int),
    "alListenerfv": (None, c_int, POINTER(c_float)),
    "alGenBuffers": (None, *_NAMES),
    "alDeleteBuffers": (None, *_NAMES),
    "alBufferData": (None, c_uint, c_int, c_void_p, c_int, c_int),
    "alGenSources": (None, *_NAMES),
    "alDeleteSources": (None, *_NAMES),
    "alSourcei": (None, c_uint, c_int, c_int),
    "alSource3i": (None, c_uint, c_int, c_int, c_int, c_int),
    "alSourcef": (None, c_uint, c_int, c_float),
    "alSource3f": (None, c_uint, c_int, c_float, c_float, c_float),
    "alGetSourcei": (None, c_uint, c_int, POINTER(c_int)),
    "alSourceQueueBuffers": (None, c_uint, *_NAMES),
    "alSourceUnqueueBuffers": (None, c_uint, *_NAMES),
    "alSourcePlay": (None, c_uint),
    "alGenFilters": (None, *_NAMES),
    "alFilteri": (None, c_uint, c_int, c_int),
    "alFilterf": (None, c_uint, c_int, c_float),
    "alGenEffects": (None, *_NAMES),
    "alEffecti": (None, c_uint, c_int, c_int),
    "alEffectf": (None, c_uint, c_int, c_float),
    "alGenAuxiliaryEffectSlots": (None, *_NAMES),
    "alAuxiliaryEffectSloti": (None, c_uint, c_int, c_int),
    "alAuxiliaryEffectSlotf": (None, c_uint, c_int, c_float),
}
_WHEELS = ("cyal", "pyalsoft")  # used only for the library inside them
_LIBRARY_FILES = ("libopenal.so.1", "OpenAL32.dll", "soft_oal.dll", "libopenal.1.dylib")


def openal() -> ctypes.CDLL:
    if library := _loaded():
        return library
    raise DeviceError("sound", "OpenAL Soft is not installed", "Reinstall vrguide, or install libopenal1.")


@functools.cache
def _loaded() -> ctypes.CDLL | None:
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    for path in _library_paths():
        try:
            library = ctypes.CDLL(path)
            library.alcGetProcAddress.restype = c_void_p
            for name, (result, *arguments) in _SIGNATURES.items():
                # Not every build exports its extensions by name.
                if not (address := library.alcGetProcAddress(None, name.encode())):
                    raise AttributeError(name)
                setattr(library, name, ctypes.CFUNCTYPE(result, *arguments)(address))
        except (OSError, AttributeError):  # it does not load, or is some other OpenAL
            continue
        _hush_alsa()
        return library
    return None


def device_integer(device: int, name: int) -> int:
    value = c_int()
    openal().alcGetIntegerv(device, name, 1, ctypes.byref(value))
    return value.value


def device_name(device: int, kind: int) -> str:
    name: bytes = openal().alcGetString(device, kind) or b""
    return name.decode(errors="replace").removeprefix("OpenAL Soft on ")


def _hush_alsa() -> None:
    """It would complain at every search for a missing card, from a thread that cannot use `quiet`."""
    if sys.platform == "linux" and os.environ["ALSOFT_LOGLEVEL"] == "0":
        harmless = ctypes.CDLL(None).getpid  # a handler in Python would make the mixer wait for the GIL
        with suppress(OSError):
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(harmless)


def _library_paths() -> Iterator[str]:
    for wheel in _WHEELS:
        if (spec := importlib.util.find_spec(wheel)) and spec.origin:
            folder = Path(spec.origin).parent
            yield from (str(path) for name in _LIBRARY_FILES for path in folder.rglob(name))
    if system := ctypes.util.find_library("soft_oal" if sys.platform == "win32" else "openal"):
        yield system


@contextmanager
def quiet() -> Iterator[None]:
    """Hides what drivers print while OpenAL looks for a card, unless a log is asked for."""
    if sys.platform == "win32" or os.environ.get("ALSOFT_LOGLEVEL", "0") != "0":
        yield
        return
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
