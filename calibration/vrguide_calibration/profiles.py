"""What calibration found, as versioned JSON files where on-site AR looks for them."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from vrguide.cache import content_key, replacing
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes, site_file
from vrguide.optics import Lens
from vrguide.site.site import Site
from vrguide.site.survey import WGS84, Georeference
from vrguide.space import Floats, Quaternion, unit
from vrguide_scenes.bundled import site_folders

VERSION = 1
_GEOREFERENCE = "georeference.json"
_MOST_BYTES = 100_000
_MOST_PIXELS = 100_000


def config_folder() -> Path:
    return Path(os.environ.get("VRGUIDE_CONFIG") or platformdirs.user_config_dir("vrguide", appauthor=False))


def lens_file(camera: str | None) -> Path:
    if camera is None:
        return config_folder() / "lens.json"
    index = re.fullmatch(r"(?:/dev/video)?([0-9]{1,2})", camera)
    return config_folder() / f"lens-{index[1] if index else content_key(camera)[:12]}.json"


def iron_file() -> Path:
    return config_folder() / "compass.json"


def mount_file() -> Path:
    return config_folder() / "mount.json"


def georeference_file(site: Site) -> Path:
    """It travels with the site. A bundled site's folder is not the user's to write in."""
    folder = site.file.parent.resolve()
    if site.in_bundle:  # it holds for later bundles too, until one brings another georeference
        key = content_key(site.name, repr(_georeference_in(folder / _GEOREFERENCE, site)))
        return config_folder() / f"georeference-{key[:12]}.json"
    for name, bundled in site_folders().items():
        if bundled.resolve() == folder:
            return config_folder() / f"georeference-{name}.json"
    return site_file(site.file.parent, _GEOREFERENCE)


def save_lens(lens: Lens, camera: str | None = None) -> Path:
    return _save(lens_file(camera), "camera", asdict(lens))


def load_lens(camera: str) -> Lens | None:
    """That camera's, or else the one that was saved without naming a camera."""
    profile = _load(lens_file(camera), "camera") or _load(lens_file(None), "camera")
    if profile is None:
        return None
    width, height = profile.numbers("size", (2,), 1, _MOST_PIXELS).astype(int).tolist()
    fx, fy = (profile.number(name, 1, 100 * _MOST_PIXELS) for name in ("fx", "fy"))
    cx, cy = profile.number("cx", 0, width), profile.number("cy", 0, height)
    distortion = profile.numbers("distortion", (5,), -1000, 1000)
    return Lens((width, height), fx, fy, cx, cy, tuple(distortion.tolist()))


def save_iron(offset: Floats, matrix: Floats) -> Path:
    return _save(iron_file(), "compass", {"offset_uT": offset.tolist(), "matrix": matrix.tolist()})


def load_iron() -> tuple[Floats, Floats] | None:
    """The offset (3,) in microtesla and the matrix (3, 3): the field is `matrix @ (reading - offset)`."""
    if (profile := _load(iron_file(), "compass")) is None:
        return None
    matrix = profile.numbers("matrix", (3, 3), -10, 10)
    if np.linalg.det(matrix) < 0.01:
        raise profile.fault('"matrix" flattens or mirrors the field')
    return profile.numbers("offset_uT", (3,), -1e6, 1e6), matrix


def save_mount(camera_from_sensor: Quaternion) -> Path:
    return _save(mount_file(), "mount", {"camera_from_sensor": camera_from_sensor})


def load_mount() -> Quaternion | None:
    """camera_from_sensor"""
    if (profile := _load(mount_file(), "mount")) is None:
        return None
    rotation = profile.numbers("camera_from_sensor", (4,), -1.01, 1.01)
    if abs(np.linalg.norm(rotation) - 1) > 0.02:
        raise profile.fault('"camera_from_sensor" is no unit quaternion')
    x, y, z, w = unit(rotation).tolist()
    return x, y, z, w


def save_georeference(site: Site, georeference: Georeference) -> Path:
    return _save(georeference_file(site), "site", asdict(georeference))


def load_georeference(site: Site) -> Georeference | None:
    """What `calibrate site` found, or else what site.toml states."""
    file = georeference_file(site)
    return _georeference_in(
        site.locate(_GEOREFERENCE) if site.in_bundle and not file.exists() else file, site
    )


def _georeference_in(file: Path, site: Site) -> Georeference | None:
    if (profile := _load(file, "site")) is None:
        return site.georeference
    epsg = round(profile.number("epsg", 1024, 99_999))
    east, north = (180, 90) if epsg == WGS84 else (1e8, 1e8)
    return Georeference(
        profile.number("east", -east, east),
        profile.number("north", -north, north),
        epsg,
        profile.number("bearing_deg", -360, 360),
        profile.number("height", -1000, 10_000),
    )


@dataclass(frozen=True, slots=True)
class _Profile:
    file: Path
    kind: str  # the word after `vrguide calibrate`
    fields: dict[str, Any]

    def fault(self, cause: str) -> InputError:
        return InputError(self.file, cause, f"Run `vrguide calibrate {self.kind}` again, or delete the file.")

    def numbers(self, name: str, shape: tuple[int, ...], least: float, most: float) -> Floats:
        try:
            values = np.array(self.fields[name], dtype=float)
        except (KeyError, TypeError, ValueError, OverflowError):
            raise self.fault(f'"{name}" is missing, or holds something other than numbers') from None
        if values.shape != shape or not ((least <= values) & (values <= most)).all():
            count = f"{' by '.join(map(str, shape))} numbers" if shape else "a number"
            raise self.fault(f'"{name}" must be {count} from {least:g} to {most:g}')
        return values

    def number(self, name: str, least: float, most: float) -> float:
        return float(self.numbers(name, (), least, most))


def _load(file: Path, kind: str) -> _Profile | None:
    if not os.path.exists(file):  # noqa: PTH110, as it never raises
        return None
    try:
        fields = json.loads(decode(read_bytes(file, _MOST_BYTES)))
    except (ValueError, RecursionError):
        fields = None
    profile = _Profile(file, kind, fields if isinstance(fields, dict) else {})
    if profile.fields.get("format") != f"vrguide-{kind}-profile":
        raise profile.fault(f"it is damaged, or is no {kind} profile")
    if (version := profile.number("version", 1, 1e6)) != VERSION:
        cause = f"it has version {version:g}, and this vrguide reads version {VERSION}"
        raise InputError(file, cause, "Upgrade vrguide, or calibrate again.")
    return profile


def _save(file: Path, kind: str, fields: dict[str, Any]) -> Path:
    text = json.dumps({"format": f"vrguide-{kind}-profile", "version": VERSION, **fields}, indent=2)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write_text(f"{text}\n", encoding="utf-8")
    except OSError as error:
        remedy = "Make room, or make the folder writable. VRGUIDE_CONFIG names another folder for profiles."
        raise InputError(file, f"cannot be written ({error.strerror})", remedy) from None
    return file
