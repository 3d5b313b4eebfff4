"""What visits are played in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vrguide.bml.reading import Reading
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.prop_shapes import PropShape
from vrguide.body.skeleton import Skeleton
from vrguide.nav.ground import Ground
from vrguide.site.site import Site
from vrguide.visit.soundscape import Soundtrack


@dataclass(frozen=True, slots=True)
class Venue:
    """A site with what has been baked from it. Any number of visits can share one."""

    site: Site
    ground: Ground
    skeletons: Mapping[str, Skeleton]  # by model
    scripts: Mapping[str, Reading] = field(default_factory=dict)  # by feature
    motion: Motion = field(default_factory=standard_motion)
    shapes: Mapping[str, PropShape] = field(default_factory=dict)  # by prop
    soundtrack: Soundtrack = field(default_factory=Soundtrack)
