"""From a site to its bundle. An earlier file is replaced only by one that has been opened and loaded."""

import datetime
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from vrguide import __version__
from vrguide.app.bundles import archive, baking
from vrguide.app.bundles.contents import Contents, contents_of
from vrguide.app.bundles.lines import every_line
from vrguide.app.checking.ground import ground_problems
from vrguide.app.console import progress
from vrguide.app.loading import find_site, load, prepare_site, site_path
from vrguide.app.outputs import check_writable, writing
from vrguide.cache import BAKED, SITE_NAME, replacing
from vrguide.errors import InputError
from vrguide.site.problems import Problem
from vrguide.site.reader import read_site
from vrguide.site.site import Site

MANIFEST = f"{BAKED}/bundle.json"


def make(name: str | None, out: Path, *, voices: bool, questions: bool) -> tuple[list[str], list[Problem]]:
    """Gives the working files that were left out, and the warnings."""
    site, problems = read_site(site_path(name))
    check_writable(out)
    contents = contents_of(site)
    _spare_the_site(contents, out)
    _check_size(contents.files, site)
    with tempfile.TemporaryDirectory(prefix="vrguide-") as scratch:
        site = replace(site, baked=replace(site.baked, copy_to=Path(scratch, BAKED)))
        with writing(Path(scratch)):
            site, problems = prepare_site(site, problems)  # which bakes too, to place new rows
            site.baked.keep(*SITE_NAME, site.name.encode(errors="replace"))
            problems += [*contents.problems, *baking.bake_world(site)]
            problems += baking.bake_speech(site, lines := every_line(site))
            extras = dict(baking.question_files(site) if questions else ())
            for file, path in baking.voice_files(lines) if voices else ():
                extras |= {} if path in map(Path.absolute, contents.files.values()) else {file: path}
            Path(scratch, MANIFEST).write_text(_manifest(site, len(lines), voices, questions), "utf-8")
        baked = {
            path.relative_to(scratch).as_posix(): path for path in Path(scratch).rglob("*") if path.is_file()
        }
        files = contents.files | baked | {f"{BAKED}/{file}": path for file, path in extras.items()}
        _check_size(files, site)
        with writing(out), replacing(out) as draft:
            with progress("Packing") as report:
                archive.write(draft, files, report)
            problems += _try_out(draft, site)
            _keep_previous(out, draft)
    return contents.left_out, [replace(problem, severity="warning") for problem in dict.fromkeys(problems)]


def _manifest(site: Site, lines: int, voices: bool, questions: bool) -> str:
    manifest = {
        "format": "vrguide-bundle",
        "version": archive.VERSION,
        "name": site.name,
        "made": datetime.date.today().isoformat(),
        "vrguide": __version__,
        "languages": site.languages,
        "lines": lines,
        "voices": voices,
        "questions": questions,
    }
    return json.dumps(manifest, indent=1)


def _spare_the_site(contents: Contents, out: Path) -> None:
    for name, path in list(contents.files.items()):
        if out.exists() and path.samefile(out):
            if path.stat().st_size:
                raise InputError(
                    out, "this is one of the site's files", f"Name another, ending in {archive.SUFFIX}."
                )
            del contents.files[name]


def _check_size(files: dict[str, Path], site: Site) -> None:
    sizes = {name: path.stat().st_size for name, path in files.items()}
    if sum(sizes.values()) > archive.MOST_BYTES or len(sizes) > archive.MOST_FILES:
        cause = f"a bundle holds at most {archive.MOST_BYTES / 1e9:g} GB in {archive.MOST_FILES} files"
        remedy = f'Move out what the site does not use. The largest is "{max(sizes, key=sizes.__getitem__)}".'
        raise InputError(site.file.parent, cause, remedy)


def _try_out(draft: Path, original: Site) -> list[Problem]:
    """As another computer would, from the bundle alone."""
    try:
        site, _ = find_site(str(draft))
        venue = load(site).venue
    except InputError as error:
        remedy = "See that the file is not hidden, and is none of those that a bundle leaves out."
        cause = f"the site does not work from its bundle: {Path(error.place).name}: {error.cause}"
        raise InputError(original.file, cause, remedy) from None
    problems = [
        replace(p, where=p.where.replace(str(site.file), str(original.file))) for p in ground_problems(venue)
    ]
    if lacking := baking.unspoken(site):
        cause = f'{len(lacking)} lines will be made anew there, such as "{lacking[0].text[:60]}"'
        problems.append(Problem("speech", cause, "Put copies in place of links to recordings and voices."))
    return problems


def _keep_previous(out: Path, draft: Path) -> None:
    """A damaged file, or the same again, does not push out the last good one."""
    try:
        with archive.verified(out) as (_, old), archive.verified(draft) as (_, new):
            pass
    except (InputError, FileNotFoundError):
        return
    if old != new:
        out.replace(archive.previous(out))
