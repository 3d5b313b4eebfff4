"""The legend of the evidence view, for every kind of screen."""

import numpy as np
from PIL import Image, ImageDraw

from vrguide.evidence import COLOURS, STRIPE, UNLABELLED, Chip, Kind
from vrguide.site.site import Site
from vrguide.tablet.ink import FINE
from vrguide.tablet.labels import Labels


def legend(site: Site, labels: Labels, period: str | None) -> tuple[Chip, ...]:
    """Empty for a site with no evidence. Grey is explained only where some of the model may be grey."""
    if not site.evidence:
        return ()
    chips = tuple(Chip(kind, labels(f"evidence_{kind}")) for kind in Kind)
    parts = site.evidence.parts_in(period or next(iter(site.periods), None))
    if parts and not any(part.everything for part in parts):
        return *chips, Chip(None, labels("evidence_unlabelled"))
    return chips


def swatch(kind: Kind | None, side: int) -> Image.Image:
    fine, colour = side * FINE, np.array(COLOURS[kind] if kind else UNLABELLED)
    phase = np.add.outer(np.arange(fine), np.arange(fine)) * 2.5 / fine % 1
    white = (phase > 0.6) * 2.5 * STRIPE * (kind is Kind.CONJECTURE)
    image = Image.fromarray((colour + (255 - colour) * white[..., None]).astype(np.uint8))
    mask = Image.new("L", image.size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, fine - 1, fine - 1), fine // 5, 255)
    image.putalpha(mask)
    return image.reduce(FINE)
