"""Where BML plays when no tour runs: a site or a stage."""

from dataclasses import replace
from pathlib import Path

from vrguide.app.loading import Programme, find_site
from vrguide.errors import InputError, suggest
from vrguide.site.names import LANGUAGE_CODE, language_code
from vrguide.site.site import BUILTIN, Site
from vrguide.site.stage import default_stage, read_stage
from vrguide_scenes.bundled import DEFAULT_CHARACTER

DEFAULT_MODEL = BUILTIN + DEFAULT_CHARACTER


def choose_setting(site: str | None, stage: Path | None, language: str | None) -> Programme:
    if site and stage:
        raise InputError("--stage", "it cannot be combined with --site", "Give one of the two.")
    if site:
        return without_tour(find_site(site)[0], language)
    return without_tour(read_stage(stage, DEFAULT_MODEL) if stage else default_stage(DEFAULT_MODEL), language)


def without_tour(site: Site, language: str | None) -> Programme:
    """A stage speaks any language, and a site only those of its texts."""
    code = language_code(language) if language else site.languages[0]
    if site.texts and code not in site.languages:
        raise InputError("language", f'the site has no language "{language}"', suggest(code, site.languages))
    if not site.texts and not LANGUAGE_CODE.fullmatch(code):
        raise InputError("language", f'"{language}" is no language code', "Write it as in en or nb.")
    return Programme(site if site.texts else replace(site, languages=(code,)), code, None)


def own_folders(site: Site) -> tuple[Path, ...]:
    """Where a block that comes from no file may name recordings. A stage that has no file has none."""
    return (site.file.parent,) if site.file.suffix else ()
