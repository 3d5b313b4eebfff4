"""Which voice speaks a line, and where its files are."""

import os
import re
from pathlib import Path

from vrguide.errors import DeviceError
from vrguide.speech.languages import base_language
from vrguide.speech.shifting import name_and_shift
from vrguide.utterance import Line
from vrguide_devices import hub

ESPEAK = "espeak"
IN_BUNDLE = "voices"  # the folder, among what is baked
DEFAULT_VOICES = {
    "en": "en_US-john-medium",
    "da": "da_DK-talesyntese-medium",
    "de": "de_DE-thorsten-medium",
    "es": "es_ES-davefx-medium",
    "fr": "fr_FR-siwis-medium",
    "nb": "no_NO-talesyntese-medium",
    "sv": "sv_SE-nst-medium",
}
_REPOSITORY = "rhasspy/piper-voices"
_VOICE_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")


def chosen_voice(line: Line) -> str:
    """A Piper voice's name or file, ESPEAK, or nothing for a language that has no default."""
    own, _ = name_and_shift(line.voice)
    voice = os.environ.get("VRGUIDE_VOICE") or own or DEFAULT_VOICES.get(base_language(line.language), "")
    if voice.lower() == ESPEAK:
        return ESPEAK
    brought = Path(line.baked, IN_BUNDLE) if line.baked else None
    for folder in (brought, os.environ.get("VRGUIDE_VOICES")):
        if folder and is_named(voice) and os.path.isfile(kept := Path(folder, f"{voice}.onnx")):  # noqa: PTH113
            return str(kept)
    return voice


def is_named(voice: str) -> bool:
    """As a voice on the hub is."""
    return bool(_VOICE_NAME.fullmatch(voice))


def is_at_hand(voice: str) -> bool:
    """Whether it needs no download."""
    return not is_named(voice) or local_files(voice) is not None


def source_identity(line: Line, voice: str) -> str:
    """Of the line's recording, or else the voice. It changes when the file is replaced."""
    source = line.recording.path if line.recording else voice
    try:
        status = Path(source).stat() if line.recording or voice.lower().endswith(".onnx") else None
    except (OSError, ValueError):
        status = None
    return f"{source} {status.st_size} {status.st_mtime_ns}" if status else source


def local_files(voice: str) -> tuple[Path, Path] | None:
    """The model and its settings, or None if they have yet to be downloaded. Uses no network."""
    if voice.lower().endswith(".onnx"):
        return Path(voice), Path(voice + ".json")
    from huggingface_hub import try_to_load_from_cache

    model, settings = (try_to_load_from_cache(_REPOSITORY, name) for name in _hub_names(voice))
    return (Path(model), Path(settings)) if isinstance(model, str) and isinstance(settings, str) else None


def check_offered(voice: str) -> None:
    """Raises DeviceError, soon, unless the hub offers the voice."""
    settings = _hub_names(voice)[1]
    try:
        hub.probe(_REPOSITORY, settings)
    except Exception as error:  # the client's errors have no common base
        raise _download_error(voice, error) from error


def download_notice(voice: str) -> str:
    return f"Downloading the voice {voice}. This happens once."


def download(voice: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download

    try:
        model, settings = (Path(hf_hub_download(_REPOSITORY, name)) for name in _hub_names(voice))
    except Exception as error:  # the client's errors have no common base
        raise _download_error(voice, error) from error
    return model, settings


def _hub_names(voice: str) -> tuple[str, str]:
    name = _VOICE_NAME.fullmatch(voice)
    if name is None:
        remedy = f"Name one such as {DEFAULT_VOICES['en']}, or its .onnx file."
        raise DeviceError(f"voice {voice}", "not the name of a Piper voice", remedy)
    model = "/".join([*name.group("language", "locale", "speaker", "quality"), f"{voice}.onnx"])
    return model, model + ".json"


def _download_error(voice: str, error: Exception) -> DeviceError:
    place = f"voice {voice}"
    if hub.refused(error):
        return DeviceError(place, f"not offered by {_REPOSITORY}", "Check the name, or give its .onnx file.")
    return DeviceError(place, "cannot be downloaded", "Run once with a network, or give its .onnx file.")
