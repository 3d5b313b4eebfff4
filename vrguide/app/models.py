"""Models by the names that users write."""

from contextlib import suppress
from pathlib import Path

from vrguide.app.console import progress
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.assets.model import Model
from vrguide.cache import UNBAKED, Baked
from vrguide.errors import InputError, suggest
from vrguide.files import find_file
from vrguide.prepared import Prepared, fingerprint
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


def _bundled(name: str, named_in: object, baked: Baked) -> Model:
    if (short := name.removeprefix(BUILTIN)) not in bundled.MODELS:
        known = [BUILTIN + model for model in bundled.MODELS]
        raise InputError(named_in, f'there is no model "{name}"', suggest(name, known))
    with progress(f"Building {short}, once only") as report:
        return _parsed(baked.get("models", name, lambda: bundled.model_bytes(short, report)), name)


def _from_file(file: Path, name: str, baked: Baked) -> Model:
    if file.suffix.casefold() != ".toml":
        return _read(file)
    person = read_person(file)
    with progress(f"Building {file.name}, once only") as report:
        data = baked.get("models", name, lambda: bundled.described_bytes(person, report))
        return _parsed(data, str(file))


def _read(file: Path) -> Model:
    with suppress(OSError, InputError):  # it may refer to other files, or be faulty: the reader says how
        if file.suffix.casefold() == ".glb" and file.stat().st_size in _WORTH_KEEPING:
            return _parsed(file.read_bytes(), str(file))
    return read_model(file)


def _parsed(data: bytes, place: str) -> Model:
    """Checking the thousands of parts of a model takes seconds, and need be done only once."""
    return _PARSED.named(fingerprint(data), lambda: parse_model(data, place))
