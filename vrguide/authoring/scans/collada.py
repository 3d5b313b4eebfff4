"""Prepares a COLLADA file."""

import math
from contextlib import suppress

from lxml import etree

from vrguide.authoring.scans.prepared import Prepared, as_text, common_shift, numbers_in
from vrguide.space import Floats

_AXES = {"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}


def prepare_collada(data: bytes) -> Prepared:
    """Raises ValueError if it is damaged."""
    parser = etree.XMLParser(huge_tree=True, resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(str(error)) from error
    etree.strip_elements(
        root, "{*}lines", "{*}linestrips"
    )  # SketchUp's edges, which Assimp's binding refuses
    wanted = {
        each.get("source", "").removeprefix("#")
        for each in root.iterfind(".//{*}vertices/{*}input[@semantic='POSITION']")
    }
    arrays = [
        array
        for source in root.iterfind(".//{*}source")
        if source.get("id") in wanted
        for array in source.iterfind("{*}float_array")
    ]
    meshes = [_numbers(array.text).reshape(-1, 3) for array in arrays]
    prepared = Prepared(b"", common_shift(meshes))
    for array, points in zip(arrays, meshes, strict=True):
        array.text = as_text(points - prepared.shift)
    for tag in ("matrix", "translate"):
        for transform in root.iterfind(f".//{{*}}node/{{*}}{tag}"):
            prepared.exact += _numbers(transform.text).tolist()
    prepared.up = _AXES.get((root.findtext("{*}asset/{*}up_axis") or "").strip().upper())
    for unit in root.iterfind("{*}asset/{*}unit"):
        with suppress(ValueError):
            metres = float(unit.get("meter", "1").replace(",", "."))
            prepared.metres = metres if 0 < metres < math.inf else None
    prepared.embedded = _take_images(root)
    prepared.data = etree.tostring(root, encoding="utf-8")
    return prepared


def _numbers(text: str | None) -> Floats:
    return numbers_in((text or "").replace(",", "."))


def _take_images(root: etree._Element) -> dict[str, bytes]:
    """Images held in the file are given names instead, since Assimp's binding does not hand them over."""
    images: dict[str, bytes] = {}
    for image in root.iterfind(".//{*}image"):
        for held in (*image.iterfind("{*}data"), *image.iterfind("{*}init_from/{*}hex")):
            name, space = f"embedded-{len(images)}", etree.QName(held).namespace
            images[name] = bytes.fromhex(held.text or "")
            held.tag = etree.QName(space, "init_from" if held.getparent() is image else "ref").text
            held.text = name
    return images
