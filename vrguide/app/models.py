"""Models by the names that users write."""

from pathlib import Path

from vrguide.app.console import progress
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.assets.model import Model
from vrguide.errors import InputError, suggest
from vrguide.files import find_file
from vrguide.site.site import BUILTIN
from vrguide_scenes import bundled
from vrguide_scenes.people.description import read_person


def load_model(name: str, folder: Path, named_in: object) -> Model:
    """A model or a person's description, looked for from `folder`; or `builtin:` and a bundled name."""
    if not name.startswith(BUILTIN):
        file = find_file(folder, name)
        return _described(file) if file.suffix.casefold() == ".toml" else read_model(file)
    if (short := name.removeprefix(BUILTIN)) not in bundled.MODELS:
        known = [BUILTIN + model for model in bundled.MODELS]
        raise InputError(named_in, f'there is no model "{name}"', suggest(name, known))
    with progress(f"Building {short}, once only") as report:
        return parse_model(bundled.model_bytes(short, report), name)


def _described(file: Path) -> Model:
    person = read_person(file)
    with progress(f"Building {file.name}, once only") as report:
        return parse_model(bundled.described_bytes(person, report), str(file))
