"""The site's characters and props at rest. Each is posed once, and then moved with its handle."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vrguide.app.loading import Premises, load
from vrguide.editor.kept import Kept
from vrguide.editor.things import Handle, Thing
from vrguide.errors import UserError
from vrguide.frame import ActorPose, FrameInput
from vrguide.nav.ground import FlatGround
from vrguide.site.life.life import Life
from vrguide.site.site import GUIDE, Placement, Site
from vrguide.site.sounds import Soundings
from vrguide.space import ORIGIN, Point, Pose, yaw_pitch_rotation
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit

_AT_ORIGIN = Placement(ORIGIN, 0.0)
_AHEAD = Placement((0.0, 0.0, 30.0), 0.0)


class People:
    def __init__(self, site: Site) -> None:
        self.error: UserError | None = None
        self.premises = Premises(Venue(site, FlatGround(), {}), None, {})
        self._poses = Kept[tuple[ActorPose, ...]]()

    def dress(self, site: Site) -> tuple[ActorPose, ...]:
        """Loads the models if they have changed. Gives everyone at the origin, facing +Z."""
        cast = {
            n: replace(c, placement=_AT_ORIGIN, offstage=False, idle=0) for n, c in site.characters.items()
        }
        props = {n: replace(p, position=ORIGIN) for n, p in site.props.items() if n not in site.objects}
        bare = replace(site, characters=cast, props=props, visitor=_AHEAD, periods={}, objects={}, lights={})
        return self._poses.get((cast, props), lambda: self._load(replace(bare, features={}, tours={})))

    def _load(self, site: Site) -> tuple[ActorPose, ...]:
        try:
            self.premises, self.error = load(replace(site, soundings=Soundings(), life=Life())), None
        except UserError as error:
            self.error = error
            return ()
        return Visit(self.premises.venue, site.languages[0], None, 0).advance(FrameInput(0.0, None)).actors

    def standing(self, site: Site, handles: Mapping[Thing, Handle]) -> tuple[ActorPose, ...]:
        found = []
        for pose in self.dress(site):
            holder = site.props[pose.actor].holder if pose.actor in site.props else pose.actor
            if handle := handles.get(Thing("character", holder) if holder else Thing("prop", pose.actor)):
                found.append(_moved(pose, handle.position, handle.yaw or 0.0))
        return tuple(found)

    def for_scale(self, site: Site, feet: Point, yaw: float) -> tuple[ActorPose, ...]:
        """The guide once more."""
        guides = [pose for pose in self.dress(site) if pose.actor == GUIDE]
        return tuple(replace(_moved(pose, feet, yaw), actor="for scale") for pose in guides)


def _moved(pose: ActorPose, position: Point, yaw: float) -> ActorPose:
    site_from_origin = Pose(position, yaw_pitch_rotation(yaw)).matrix().astype(np.float32)
    return replace(pose, site_from_joint=site_from_origin @ pose.site_from_joint)
