"""The sites and models that come with vrguide. A model is built on first use and then cached."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from vrguide.assets import gltf_writer
from vrguide.assets.model import Model
from vrguide.cache import cached, content_key
from vrguide_scenes.people.cast import CAST
from vrguide_scenes.people.person import Person

Report = Callable[[str, float], None]  # the step under way, and the share done

_FOLDER = Path(__file__).parent
# The packages that go into each model, its own builder first.
_BUILDERS_OF = {
    "sverresborg": ("castle",),
    "sverresborg-today": ("ruin", "castle"),
    **dict.fromkeys(CAST, ("people",)),
}

KIND = "models"  # in the cache
MODELS = tuple(_BUILDERS_OF)
DEFAULT_SITE = "sverresborg"
DEFAULT_CHARACTER = "warrior"


def site_folders() -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(_FOLDER.glob("*/site.toml"))}


def model_bytes(name: str, report: Report = lambda step, share: None) -> bytes:
    """The .glb file of one of `MODELS`."""
    return cached(KIND, model_key(name), lambda: gltf_writer.write_glb(_build(name, report)))


def described_bytes(person: Person, report: Report = lambda step, share: None) -> bytes:
    """The .glb file of any person."""
    return cached(KIND, model_key(person), lambda: gltf_writer.write_glb(_build_person(person, report)))


def model_key(recipe: str | Person) -> str:
    """Changes whenever anything that goes into the model does. People who differ only in name share one."""
    if isinstance(recipe, Person):
        return content_key(model_key(DEFAULT_CHARACTER), repr(replace(recipe, name="")))
    return content_key(recipe, _code_key(_BUILDERS_OF[recipe]))


@cache
def _code_key(packages: tuple[str, ...]) -> str:
    files = (file for package in packages for file in (_FOLDER / package).rglob("*"))
    builder = [file for file in files if "__pycache__" not in file.parts]
    sources = [*sorted(builder), *sorted(_FOLDER.glob("*.py")), Path(gltf_writer.__file__)]
    return content_key(*(file.read_bytes() for file in sources if file.is_file()))


def _build(name: str, report: Report) -> Model:
    # Imported late: a start from the cache needs none of the builders' libraries.
    builder = _BUILDERS_OF[name][0]
    if builder == "ruin":
        from vrguide_scenes.ruin.build import build_ruin

        return build_ruin(report)
    if builder == "castle":
        from vrguide_scenes.castle.build import build_castle

        return build_castle(report)
    return _build_person(CAST[name], report)


def _build_person(person: Person, report: Report) -> Model:
    from vrguide_scenes.people.build import build_person

    return build_person(person, report)
