"""Models by the names that users write."""

from pathlib import Path

from vrguide.app.console import progress
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.assets.model import Model
from vrguide.cache import UNBAKED, Baked
from vrguide.errors import InputError, suggest
from vrguide.files import find_file
from vrguide.site.site import BUILTIN, Site
from vrguide_scenes import bundled
from vrguide_scenes.people.description import read_person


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
        return parse_model(baked.get("models", name, lambda: bundled.model_bytes(short, report)), name)


def _from_file(file: Path, name: str, baked: Baked) -> Model:
    if file.suffix.casefold() != ".toml":
        return read_model(file)
    person = read_person(file)
    with progress(f"Building {file.name}, once only") as report:
        data = baked.get("models", name, lambda: bundled.described_bytes(person, report))
        return parse_model(data, str(file))
