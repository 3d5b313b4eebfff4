"""A second process that compiles kernels and builds models into the cache on a first start.

The cache's locks keep the two from building the same, and what the helper leaves undone is built as usual.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vrguide.app.settling import collect_seldom
from vrguide.site.site import Site
from vrguide_devices.workers import Worker, attend

_SITE = 0  # the only kind of message


@contextmanager
def helped(site: Site) -> Iterator[None]:
    from vrguide.app.models import needs_building  # late: the helper must `attend` before slow imports

    names = {*_cast(site), *(period.model for period in site.periods.values())}
    helper = Worker("vrguide.app.building")
    try:
        if (os.cpu_count() or 1) > 1 and sum(needs_building(site, name) for name in names) > 1:
            with suppress(OSError):
                helper.send(_SITE, os.fsencode(site.file))
        yield
    finally:
        helper.dismiss()


def _cast(site: Site) -> list[str]:
    return list(dict.fromkeys(fitting.model for fitting in site.fittings().values()))


def main() -> None:
    """The parent takes the first scenery, whose progress it shows, and the cast from the other end."""
    receive, _ = attend(awaited=True)
    collect_seldom()

    from vrguide.app.characters import make_characters
    from vrguide.app.furnishing import furnished, load_objects, measured
    from vrguide.app.loading import find_site, in_loading_order
    from vrguide.app.models import site_model
    from vrguide.body import posing
    from vrguide.render import warming
    from vrguide.render.layout import lay_out
    from vrguide.render.puppet import make_puppet

    site, _ = find_site(os.fsdecode(receive()[1]))
    posing.warm_up()
    warming.warm_up()
    last, *others = reversed(in_loading_order(_cast(site)))
    periods = {period.model for period in site.periods.values()} - {site.model}
    models = {name: site_model(site, name) for name in (last, *periods, *others)}
    for name, model in make_characters(site, models)[0].items():
        make_puppet(model, name)
    objects = load_objects(site)
    for name, period in site.periods.items():
        scenery = furnished(site_model(site, period.model), measured(site, objects, name), objects, name)
        lay_out(scenery, site.evidence.parts_in(name))


if __name__ == "__main__":
    main()
