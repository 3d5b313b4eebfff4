"""Models by the names that users write."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from vrguide.app.console import progress
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.assets.model import Model
from vrguide.cache import UNBAKED, Baked, holds
from vrguide.errors import InputError, suggest
from vrguide.files import find_file
from vrguide.prepared import Prepared, fingerprint, label
from vrguide.site.site import BUILTIN, Site
from vrguide_scenes import bundled
from vrguide_scenes.people.description import read_person

_PARSED = Prepared("parsed", "vrguide.assets")
_WORTH_KEEPING = range(2_000_000, 100_000_000)  # bytes


def site_model(site: Site, name: str) -> Model:
    """One that the site names."""
    if name.startswith(BUILTIN):
        return _bundled(name, site.file, site.baked)
    return _from_file(site.locate(name), name, site.baked)


def load_model(name: str, folder: Path, named_in: object) -> Model:
    """A model or a person's description, looked for from `folder`; or `builtin:` and a bundled name."""
    if name.startswith(BUILTIN):
        return _bundled(name, named_in, UNBAKED)
    return _from_file(find_file(folder, name), name, UNBAKED)


def needs_building(site: Site, name: str) -> bool:
    if site.in_bundle:
        return False
    with suppress(InputError):  # loading it will say what is wrong
        if name.startswith(BUILTIN):
            return not holds(bundled.KIND, bundled.model_key(_short_name(name, site.file)))
        if (file := site.locate(name)).suffix.casefold() == ".toml":
            return not holds(bundled.KIND, bundled.model_key(read_person(file)))
    return False


def _short_name(name: str, named_in: object) -> str:
    if (short := name.removeprefix(BUILTIN)) not in bundled.MODELS:
        known = [BUILTIN + model for model in bundled.MODELS]
        raise InputError(named_in, f'there is no model "{name}"', suggest(name, known))
    return short


def _bundled(name: str, named_in: object, baked: Baked) -> Model:
    short = _short_name(name, named_in)
    with progress(f"Building {short}, once only") as report:
        return _built(name, name, baked, bundled.model_key(short), lambda: bundled.model_bytes(short, report))


def _from_file(file: Path, name: str, baked: Baked) -> Model:
    if file.suffix.casefold() != ".toml":
        return _read(file)
    person = read_person(file)
    key = bundled.model_key(person)
    with progress(f"Building {file.name}, once only") as report:
        return _built(name, str(file), baked, key, lambda: bundled.described_bytes(person, report))


def _built(name: str, place: str, baked: Baked, key: str, build: Callable[[], bytes]) -> Model:
    if baked == UNBAKED:
        return _parsed(key, build, place)
    data = baked.get("models", name, build)
    return _parsed(fingerprint(data), lambda: data, place)


def _read(file: Path) -> Model:
    with suppress(OSError, InputError):  # it may refer to other files, or be faulty: the reader says how
        if file.suffix.casefold() == ".glb" and file.stat().st_size in _WORTH_KEEPING:
            data = file.read_bytes()
            return _parsed(fingerprint(data), lambda: data, str(file))
    return read_model(file)


def _parsed(key: str, read: Callable[[], bytes], place: str) -> Model:
    """Checking the thousands of parts of a model takes seconds, and need be done only once."""
    model = _PARSED.named(key, lambda: parse_model(read(), place))
    label(model.meshes, _PARSED.key(key))
    return model
