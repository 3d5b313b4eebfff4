"""`vrguide ask`: one question put to a site, as a visitor would put it to the guide."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from vrguide.answering.passages import plain
from vrguide.errors import DeviceError, InputError, suggest
from vrguide.questions import LONGEST_QUESTION, MOST_CHARACTERS, RATE, Question
from vrguide.site.site import Site
from vrguide_devices.questions import models, reference
from vrguide_devices.questions.service import QuestionService
from vrguide_devices.speech import decoding


def ask(
    site: Site, language: str, asked: str | Path, near: str | None, announce: Callable[[str], None]
) -> dict[str, Any]:
    """The command's JSON. `asked` is a text, or a sound file."""
    near = near and near.casefold()
    if near and near not in site.features:
        raise InputError("--near", f'there is no feature "{near}"', suggest(near, site.features))
    if isinstance(asked, Path):
        question = Question(0, language, samples=_samples(asked), near=near)
    else:
        question = Question(0, language, _checked(asked), near=near)
    with QuestionService(site, announce, patient=True) as service:
        service.request([question])
        (answer,) = service.collect(wait=True)
    if answer.kind == "deaf":
        remedy = "Run vrguide doctor, or use --text." if models.installed() else models.INSTALL
        raise DeviceError(asked, "speech cannot be recognised on this computer", remedy)
    return {
        "feature": answer.feature,
        "text": plain(answer.text),
        "kind": answer.kind,
        "heard": answer.heard,
        "command": answer.command,
    }


def fetch(site: Site, announce: Callable[[str], None]) -> list[str]:
    """Downloads and tries every model that the site uses. Gives their names."""
    if not models.installed():
        raise DeviceError("--fetch", "the questions extra is not installed", models.INSTALL)
    needs = reference.needs(site)
    for model, load, _ in needs:
        if model.folder() is None:
            announce(f"Downloading {model.name}.")
        reference.loaded(model, model.folder() or model.download(), load)
    return [model.name for model, _, _ in needs]


def as_lines(result: dict[str, Any]) -> list[str]:
    verdict = " ".join(filter(None, (result["kind"], result["command"])))
    place = f" ({result['feature']})" if result["feature"] else ""
    why = {"declined": "The site's texts do not cover it.", "unheard": "There are no words in it."}
    said = result["text"] or why.get(result["kind"])
    return [f"asked: {result['heard']}", f"{verdict}{place}: {said}" if said else verdict + place]


def _checked(text: str) -> str:
    if not text.strip():
        raise InputError("--text", "it is empty", "Write a question.")
    if len(text) > MOST_CHARACTERS:
        raise InputError("--text", f"has {len(text)} characters", f"Ask in at most {MOST_CHARACTERS}.")
    return text


def _samples(path: Path) -> NDArray[np.int16]:
    sound = decoding.decoded(path)
    if (seconds := len(sound) / decoding.RATE) > LONGEST_QUESTION:
        raise InputError(path, f"lasts {seconds:.0f} s", f"Ask in at most {LONGEST_QUESTION:.0f} s.")
    samples: NDArray[np.int16] = (soxr.resample(sound, decoding.RATE, RATE).clip(-1, 1) * 32767).astype(
        np.int16
    )
    return samples
