"""From what the user asked for to sheets on disk."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from vrguide.app.catalogue.acting import LONGEST, Acting, Moment
from vrguide.app.catalogue.camera import FRAMINGS, VIEWS, Framing, aim
from vrguide.app.catalogue.entries import SHEETS, Entry, Sheet
from vrguide.app.catalogue.layout import Tile, lay_out
from vrguide.app.catalogue.scenery import studio
from vrguide.app.characters import with_clips_beside
from vrguide.app.console import announce, progress
from vrguide.app.loading import Premises, find_site, load, with_people
from vrguide.app.outputs import check_writable, writing
from vrguide.app.setting import DEFAULT_MODEL, own_folders
from vrguide.bml.readers.files import read_file
from vrguide.cache import replacing
from vrguide.errors import InputError, suggest
from vrguide.frame import Frame, FrameInput, View
from vrguide.site.site import BUILTIN, GUIDE, Placement, Site
from vrguide.site.stage import default_stage, read_stage
from vrguide.space import ORIGIN, Pose
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.speech.service import SpeechService
from vrguide_scenes import bundled

if TYPE_CHECKING:
    from vrguide.render.renderer import Renderer

MOST_PIXELS = 20_000_000  # on a sheet
_TALLEST = {".webp": 16383, ".jpg": 65500}
_QUALITY = 65
_STRIP_FRAMES = 8


@dataclass(frozen=True, slots=True)
class Order:
    """What is left as None is each sheet's own."""

    out: Path
    site: str | None = None
    model: str | None = None
    only: Sequence[str] = ()
    files: Sequence[Path] = ()
    frames: int | None = None
    framing: str | None = None
    views: Sequence[str] = ()
    between: tuple[float, float] | None = None
    height: int | None = None
    suffix: str = "png"


def make_catalogue(order: Order) -> tuple[list[Path], bool]:
    """The files that it wrote, and whether everything could be performed."""
    for view in order.views:
        if view not in VIEWS:
            raise InputError("--views", f'there is no view "{view}"', suggest(view, VIEWS))
    if order.framing and order.framing not in FRAMINGS:
        raise InputError("--framing", f'there is no "{order.framing}"', suggest(order.framing, FRAMINGS))
    if order.between and not 0 <= order.between[0] <= order.between[1] <= LONGEST:
        raise InputError("--between", "these are no rising times", f"Give two from 0 to {LONGEST:g} seconds.")
    site = _cast(order)
    readings = [read_file(file, own_folders(site)) for file in order.files]
    for file, reading in zip(order.files, readings, strict=True):
        site = with_clips_beside(site, file, reading)
    premises = load(with_people(site, readings))
    sheets = [*_chosen(order, premises)]
    for file, reading in zip(order.files, readings, strict=True):
        sheets.append(Sheet(file.stem, (Entry(file.name, reading, behaviour=None),), "body", _STRIP_FRAMES))
    sheets = _joined(sheets)
    with writing(order.out):
        order.out.mkdir(parents=True, exist_ok=True)
    check_writable(*(paths := [order.out / f"{sheet.name}.{order.suffix}" for sheet in sheets]))
    with ExitStack() as stack:
        photographer = _Photographer(premises, order, sheets, stack)
        for sheet, path in zip(sheets, paths, strict=True):
            _save(photographer.sheet(sheet), path)
    return paths, not photographer.faults


def _cast(order: Order) -> Site:
    """The site without its scenery, and with one character; a stage keeps all of its own for BML files."""
    if order.site and Path(order.site).suffix.lower() == ".json":
        site = read_stage(Path(order.site), DEFAULT_MODEL)
    else:
        site = find_site(order.site)[0] if order.site else default_stage(DEFAULT_MODEL)
    model = site.lead.model
    if order.model:
        short = order.model.casefold().removeprefix(BUILTIN)
        model = site.model_named(order.model) or (BUILTIN + short if short in bundled.MODELS else "")
        if not model and not Path(order.model).exists():
            known = [*site.characters, *bundled.MODELS]
            raise InputError("--model", f'there is no model "{order.model}"', suggest(order.model, known))
        model = model or str(Path(order.model).resolve())
    if order.files and not site.periods:
        name, first = next(iter(site.characters.items()))
        return replace(
            site, characters={**site.characters, name: replace(first, model=model) if order.model else first}
        )
    wearer = next((each for each in site.characters.values() if each.model == model), site.lead)
    lead = replace(wearer, model=model, placement=Placement(ORIGIN, 0.0), idle=0.0, offstage=False)
    return replace(site, characters={GUIDE: lead}, periods={}, features={}, tours={}, spare_models=())


def _chosen(order: Order, premises: Premises) -> Iterator[Sheet]:
    for choice in order.only or (() if order.files else SHEETS):
        name, _, listed = (part.strip() for part in choice.partition(":"))
        if name.lower() not in SHEETS:
            raise InputError("--only", f'there is no sheet "{name}"', suggest(name, SHEETS))
        sheet = SHEETS[name.lower()](premises.venue)
        known = {entry.name.casefold(): entry for entry in sheet.entries}
        wanted = [each.strip() for each in listed.split(",") if each.strip()]
        for each in wanted:
            if each.casefold() not in known:
                names = [entry.name for entry in sheet.entries]
                raise InputError("--only", f'the sheet of {name} has no "{each}"', suggest(each, names))
        yield replace(sheet, entries=tuple(known[each.casefold()] for each in wanted) or sheet.entries)


def _joined(sheets: list[Sheet]) -> list[Sheet]:
    """Those of one name would be written to one file."""
    by_name: dict[str, Sheet] = {}
    for sheet in sheets:
        first = by_name.get(key := sheet.name.casefold())
        by_name[key] = replace(first, entries=first.entries + sheet.entries) if first else sheet
    return list(by_name.values())


def _save(image: Image.Image, path: Path) -> None:
    if image.height > (tallest := _TALLEST.get(path.suffix, image.height)):
        raise InputError(path, f"this format holds at most {tallest} rows of pixels", "Use --format png.")
    with writing(path), replacing(path) as draft:
        image.save(draft, Image.registered_extensions()[path.suffix], quality=_QUALITY)


class _Photographer:
    def __init__(self, premises: Premises, order: Order, sheets: list[Sheet], stack: ExitStack) -> None:
        self._venue, self._order, self.faults = premises.venue, order, 0
        sizes = [self._size(self._framing(sheet)) for sheet in sheets]
        for sheet, (width, height) in zip(sheets, sizes, strict=True):
            pictures = len(sheet.entries) * (order.frames or sheet.frames) * len(order.views or sheet.views)
            if pictures * width * height > MOST_PIXELS:
                cause = f"its {pictures} pictures come to more than {MOST_PIXELS // 10**6} megapixels"
                raise InputError(sheet.name, cause, "Choose fewer with --only, or a smaller --height.")
        self._screen = stack.enter_context(Offscreen(*map(max, zip(*sizes, strict=True))))
        self._renderer = stack.enter_context(_renderer(premises))
        self._speech = stack.enter_context(SpeechService(announce))

    def sheet(self, sheet: Sheet) -> Image.Image:
        with progress(f"Drawing the {sheet.name}") as report:
            tiles = []
            for entry in sheet.entries:
                tiles.append(self._tile(sheet, entry))
                if sys.stderr.isatty():
                    report(entry.name, len(tiles) / len(sheet.entries))
        return lay_out(tiles)

    def _tile(self, sheet: Sheet, entry: Entry) -> Tile:
        order, site = self._order, self._venue.site
        if order.between:
            entry = replace(entry, span=order.between, moment=order.between[0])
        acting = Acting(self._venue, site.languages[0], entry, self._speech)
        for warning in acting.warnings:
            self.faults += 1
            announce(f"{entry.name}: {warning.message}")
        framing, cameras = self._framing(sheet), []
        for angle in (math.radians(VIEWS[view]) for view in order.views or sheet.views):
            pitch = framing.pitch_deg - entry.overlook_deg * max(math.cos(angle), 0.0)
            cameras.append((replace(framing, pitch_deg=pitch), acting.yaw + angle))
        times, pictures = [], []
        for moment in acting.moments(frames := order.frames or sheet.frames):
            times.append(moment.seconds)
            pictures.append([self._picture(moment, *camera, still=frames == 1) for camera in cameras])
        if not pictures:
            raise InputError(entry.name, "the first character is never on stage", "Put him there.")
        return Tile(entry.name, times, pictures)

    def _picture(self, moment: Moment, framing: Framing, yaw: float, *, still: bool) -> Image.Image:
        first = next(iter(self._venue.site.characters.values()))
        eye, field = aim(framing, moment.body, yaw, self._venue.skeletons[first.model].eyes[1], still=still)
        (width, height), screen = self._size(framing), self._screen
        snapshot = replace(moment.snapshot, site_from_stage=Pose(), captions=(), fade=0.0)
        view = View(eye, field, screen.framebuffer, (0, 0, width, height))
        self._renderer.draw(snapshot, Frame(FrameInput(snapshot.time, eye), (view,)))
        return Image.fromarray(screen.read()[-height:, :width])

    def _framing(self, sheet: Sheet) -> Framing:
        return FRAMINGS[self._order.framing or sheet.framing]

    def _size(self, framing: Framing) -> tuple[int, int]:
        height = self._order.height or framing.pixels
        return round(height * framing.aspect), height


def _renderer(premises: Premises) -> "Renderer":
    from vrguide.render.detail import CONTACT_SHEET  # late: `Offscreen` reports a missing OpenGL better
    from vrguide.render.lighting import PORTRAIT
    from vrguide.render.renderer import Renderer

    return Renderer(studio(), premises.characters, PORTRAIT, detail=CONTACT_SHEET)
