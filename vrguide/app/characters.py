"""From a site's character models and clip files to skeletons that can play."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from vrguide.app.console import announce
from vrguide.assets.bvh import read_bvh
from vrguide.assets.clips import clip_duration
from vrguide.assets.gltf_reader import read_model
from vrguide.assets.model import Clip, Model
from vrguide.assets.placement import drawn_triangles
from vrguide.bml.actions import Animation
from vrguide.bml.reading import Reading
from vrguide.body.animation import player
from vrguide.body.animation.capture import Capture, capture
from vrguide.body.animation.clip import CLIP_ENDINGS, clip_key
from vrguide.body.animation.retarget import retarget
from vrguide.body.rigs.armature import vocabulary
from vrguide.body.rigs.fitting import fit
from vrguide.body.skeleton import Skeleton
from vrguide.errors import InputError, suggest
from vrguide.files import find_file
from vrguide.prepared import Prepared, fingerprint
from vrguide.site.figures import CLIP_FOLDER, ClipEntry, Fitting
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import Site
from vrguide.visit.adapting import actions

MOST_CLIPS = 500  # in a folder or a file
_SKELETONS = Prepared("skeletons", "vrguide.assets", "vrguide.body", "vrguide.body.rigs", "vrguide.space")
_WORTH_KEEPING = 10_000  # triangles


def make_characters(site: Site, models: Mapping[str, Model]) -> tuple[dict[str, Model], dict[str, Skeleton]]:
    """`models` are by file, and what is returned is by `Fitting.name`. Raises all problems together."""
    problems: list[Problem] = []
    shared: list[Capture] = []
    for entry in _entries(site):
        if entry.file:
            with _noting(problems):
                shared += _captures(_read(entry.file), entry)
    drawn, skeletons = {}, {}
    for name, fitting in site.fittings().items():
        with _noting(problems):
            place, model = f"{site.file}, {fitting.model}", models[fitting.model]
            fitted, skeleton = _fitted(model, fitting, place)
            captures = [*shared, *_own_captures(site, model, fitting, place)]
            clips = {clip_key(each.entry.name): retarget(each, skeleton) for each in captures}
            drawn[name], skeletons[name] = fitted, replace(skeleton, clips=clips)
    for entry in site.clips:
        if not (problems or any(clip_key(entry.name) in each.clips for each in skeletons.values())):
            cause = f'no character\'s model has an animation "{entry.animation or entry.name}"'
            problems.append(
                Problem(entry.place, cause, "Give the clip a `file`, or correct its `animation`.")
            )
    refuse_errors(problems)
    if any(skeleton.clips for skeleton in skeletons.values()):
        player.warm_up()
    return drawn, skeletons


def with_clips_beside(site: Site, file: Path, reading: Reading) -> Site:
    """Adds the clips that a BML file names, from its own folder or the clips folder in that."""
    named = {clip_key(action.name) for _, action in actions(reading) if isinstance(action, Animation)}
    named -= {clip_key(entry.name) for entry in _entries(site)}
    near = [*_clip_files(find_file(file.parent, CLIP_FOLDER)), *_clip_files(file.parent)] if named else []
    found = {clip_key(path.stem): path for path in reversed(near) if clip_key(path.stem) in named}
    return replace(site, clips=(*site.clips, *(ClipEntry(p.stem, p, str(p)) for p in found.values())))


def _fitted(model: Model, fitting: Fitting, place: str) -> tuple[Model, Skeleton]:
    def make() -> tuple[Model, Skeleton]:
        fitted = fit(model, place, dict(fitting.bones), fitting.height)
        return replace(fitted.model, meshes=()), Skeleton.from_fitted(fitted, place)  # meshes do not change

    if drawn_triangles(model) < _WORTH_KEEPING:
        bare, skeleton = make()
    else:
        name = fingerprint((model, fitting.bones, fitting.height, repr(vocabulary())))
        bare, skeleton = _SKELETONS.named(name, make)
    return replace(bare, meshes=model.meshes), skeleton


def _entries(site: Site) -> list[ClipEntry]:
    """A declared clip takes the place of the file that it names."""
    files = _clip_files(site.locate(CLIP_FOLDER)) if site.file.suffix else []
    if len(files) > MOST_CLIPS:
        raise InputError(files[0].parent, f"it holds more than {MOST_CLIPS} clips", "Remove some.")
    files = [site.locate(f"{path.parent.name}/{path.name}") for path in files]
    by_name = {clip_key(path.stem): path for path in files}
    declared = [
        entry if entry.file or entry.animation else replace(entry, file=by_name.get(clip_key(entry.name)))
        for entry in site.clips
    ]
    taken = {entry.file for entry in declared}
    return [*(ClipEntry(p.stem, p, str(p), every=True) for p in files if p not in taken), *declared]


def _clip_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    return [path for path in paths if path.suffix[1:].casefold() in CLIP_ENDINGS and path.name[0] != "."]


def _read(file: Path) -> Model:
    if file.suffix[1:].casefold() not in CLIP_ENDINGS:
        raise InputError(file, "this kind of file cannot be played", "Export the clip as .glb or .bvh.")
    return read_bvh(file) if file.suffix.casefold() == ".bvh" else read_model(file)


def _captures(model: Model, entry: ClipEntry) -> list[Capture]:
    """The file's name stands for its longest animation. Those of a file with several go by their own too."""
    if not (clips := _moving(model.clips)):
        raise InputError(entry.place, "the file holds no animation", "Export it with its animation.")
    named = {clip_key(_short(clip)): clip for clip in clips}
    chosen = named.get(clip_key((entry.animation or entry.name).rpartition("|")[2]))
    if entry.animation and not chosen:
        cause = f'the file has no animation "{entry.animation}"'
        raise InputError(entry.place, cause, suggest(entry.animation, map(_short, clips)))
    others = clips if entry.every and len(clips) > 1 else ()
    return [
        *(capture(model, clip, replace(entry, name=_short(clip))) for clip in others if clip.name),
        capture(model, chosen or max(clips, key=clip_duration), entry),
    ]


def _own_captures(site: Site, model: Model, fitting: Fitting, place: str) -> Iterator[Capture]:
    for number, clip in enumerate(_moving(model.clips), 1):
        name = _short(clip) or f"animation {number}"
        try:
            yield capture(model, clip, ClipEntry(name, None, place, bones=fitting.bones))
        except InputError as error:  # he is no worse a character for it
            announce(f'warning: the animation "{name}" is left out. {error}')
        for entry in _entries(site):
            if not entry.file and clip_key((entry.animation or entry.name).rpartition("|")[2]) == clip_key(
                name
            ):
                yield capture(model, clip, replace(entry, bones=fitting.bones))


def _moving(clips: Iterable[Clip]) -> list[Clip]:
    return [clip for clip in clips if any(c.path != "weights" for c in clip.channels)][:MOST_CLIPS]


def _short(clip: Clip) -> str:
    """Blender writes `Armature|Walk`."""
    return clip.name.rpartition("|")[2]


@contextmanager
def _noting(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems.append(Problem.of(error))
