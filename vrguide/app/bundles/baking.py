"""Has everything made that a visit could ask for, while the site's `baked` keeps a copy of each."""

from collections.abc import Iterator
from pathlib import Path

from vrguide.app.bundles.lines import every_line
from vrguide.app.console import announce, progress
from vrguide.app.loading import load
from vrguide.app.photo_check import ray_onto_present
from vrguide.app.photos import album_for
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.speech import stored
from vrguide.utterance import Line
from vrguide_devices.questions import models, reference
from vrguide_devices.speech import voices
from vrguide_devices.speech.service import SpeechService

_AT_ONCE = 16  # lines held in memory


def bake_world(site: Site) -> list[Problem]:
    """Models, people, effects, the ground of each period indoors and on site, and the map of places."""
    premises = load(site)
    for period in list(site.periods)[1:]:
        premises.in_period(site, period)
    if site.present:
        for period in site.periods:
            load(site, period, on_site=True)
    return album_for(site, ray_onto_present(site)).problems


def bake_speech(site: Site, lines: list[Line]) -> list[Problem]:
    """Gives each fallback as a warning, since the bundle will keep to it."""
    troubles: list[str] = []

    def note(notice: str) -> None:
        announce(notice)
        troubles.extend([] if notice.startswith("Downloading") else [notice])

    with SpeechService(note) as speech, progress(f"Speaking {len(lines)} lines") as report:
        for done in range(0, len(lines), _AT_ONCE):
            report("", done / len(lines))
            speech.request(lines[done : done + _AT_ONCE])
            for utterance in speech.collect(wait=True):
                name = stored.baked_name(utterance.line, site.file.parent)
                site.baked.keep(stored.CACHE_KIND, name, stored.encode(utterance))
                troubles += filter(None, [utterance.problem])
    remedy = "The bundle stays so until it is made again."
    return [Problem("speech", trouble, remedy, "warning") for trouble in dict.fromkeys(troubles)]


def unspoken(site: Site) -> list[Line]:
    """The lines that its bundle lacks."""
    return [line for line in every_line(site) if stored.from_bundle(line) is None]


def voice_files(lines: list[Line]) -> Iterator[tuple[str, Path]]:
    """Those that do not lie in the site's folder, by their names among what is baked."""
    for voice in dict.fromkeys(map(voices.chosen_voice, lines)):
        if voices.is_named(name := Path(voice).name.removesuffix(".onnx")):
            model, settings = voices.local_files(voice) or voices.download(voice)
            yield f"{voices.IN_BUNDLE}/{name}.onnx", model
            yield f"{voices.IN_BUNDLE}/{name}.onnx.json", settings


def question_files(site: Site) -> Iterator[tuple[str, Path]]:
    """The same for the models that hear and answer questions."""
    for model, _, _ in reference.needs(site):
        if not Path(model.name).is_absolute():
            if (folder := model.folder()) is None:
                announce(f"Downloading {model.name}.")
                folder = model.download()
            yield from ((f"{models.IN_BUNDLE}/{model.name}/{file}", folder / file) for file in model.files)
    if site.baked.folder:
        brought = (site.baked.folder / models.IN_BUNDLE).rglob("*")
        yield from (
            (file.relative_to(site.baked.folder).as_posix(), file) for file in brought if file.is_file()
        )
