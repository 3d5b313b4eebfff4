"""What a visit passes to the one that carries on from it, in another period, language or tour."""

from collections.abc import Sequence
from dataclasses import dataclass

from vrguide.minds.guide import Guide
from vrguide.minds.mind import Request
from vrguide.nav.ground import Ground
from vrguide.site.site import GUIDE, Site
from vrguide.space import Point, flat_distance
from vrguide.visit import spots
from vrguide.visit.clock import Clock
from vrguide.visit.comfort import Comfort
from vrguide.visit.progress import Progress

_SAME_PLACE, _NEARBY = 0.6, 8.0  # metres


@dataclass(frozen=True, slots=True)
class Handover:
    """The clock is the successor's to keep. The rest it only reads."""

    clock: Clock
    comfort: Comfort
    progress: Progress
    guide: Guide | None
    requests: Sequence[Request]  # that he has yet to hear
    timeline_at: float


def places_in(site: Site, ground: Ground, before: Progress, feet: Point) -> tuple[Point, Point | None]:
    """Her feet and his, as near as can be to where they were, since floors and walls come and go."""
    hers = ground.nearest(feet, _SAME_PLACE)
    his = ground.nearest(before.guide, _SAME_PLACE) if before.guide and hers else None
    if hers is None and before.telling and (feature := site.features.get(before.current or "")):
        hers = ground.nearest(
            min((z.position for z in feature.activations), key=lambda p: flat_distance(p, feet))
        )
        his = min(feature.guide_points, key=lambda point: flat_distance(point, hers or feet))
    hers = hers or ground.nearest(feet, _NEARBY) or spots.footing(ground, site.visitor.position)
    if before.guide is None or site.characters.get(GUIDE) is None or site.characters[GUIDE].offstage:
        return hers, None
    return hers, spots.footing(ground, his) if his else spots.free_spot(ground, hers, 0.0, [hers])
