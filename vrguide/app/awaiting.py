"""Places the rows that the curator has added to her spreadsheet, each time that the site is opened."""

from vrguide.app.furnishing import furnished, load_objects, measured
from vrguide.app.models import site_model
from vrguide.assets.model import Model
from vrguide.nav.baked import BakedGround, bake_ground
from vrguide.site.problems import Problem
from vrguide.site.site import Site


def with_rows_placed(site: Site) -> tuple[Site, list[Problem]]:
    """It writes nothing: the site may be read-only, and `vrguide update` is there for that."""
    if not site.awaiting:
        return site, []
    from vrguide.authoring.locating import place_awaiting  # late: few sites need it

    scenery = scenery_of(site)
    return place_awaiting(site, ground_of(site, scenery), scenery)


def scenery_of(site: Site) -> Model:
    """Of its first period, with the objects that stand in it."""
    period, objects = next(iter(site.periods)), load_objects(site)
    bare = site_model(site, site.periods[period].model)
    return furnished(bare, measured(site, objects, period), objects, period)


def ground_of(site: Site, scenery: Model) -> BakedGround:
    keep_out = [area.outline for area in site.keep_outs]
    return bake_ground(
        scenery, site.outline(), site.visitor.position, str(site.file), keep_out, None, site.baked
    )
