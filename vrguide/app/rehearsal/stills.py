"""A picture of each feature, from where the listener stands, with the guide pointing."""

import io
import math
from dataclasses import replace

from PIL import Image

from vrguide.app.console import announce, progress
from vrguide.app.loading import Premises
from vrguide.app.script_check import gathered_at
from vrguide.bml.readers.text import read_bml
from vrguide.errors import DeviceError
from vrguide.frame import EYE_HEIGHT, Frame, FrameInput, Snapshot, View, field_of_view
from vrguide.minds.outbox import element
from vrguide.nav.ground import Ground
from vrguide.site.site import EGO, GUIDE, Feature
from vrguide.space import Pose, flat_distance, wrap_angle, yaw_pitch_rotation, yaw_towards
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide_devices.offscreen import Offscreen

SIZE = (944, 440)
_FIELD = field_of_view(*SIZE)
_POINTING_AT = 1.8  # seconds
_STEPS_BACK = (0.0, 0.8, 1.6, 2.4, 3.2)  # metres
_WHOLE_FIGURE = 2.6  # metres from which most of him is in the picture
_SPREAD = 0.65  # of the picture's width, between him and the thing
_PITCH = (-0.25, 0.22)


def take_stills(premises: Premises) -> dict[str, bytes]:
    """JPEG files by feature. None if there is no OpenGL."""
    stills, features = {}, premises.venue.site.features
    try:
        with Offscreen(*SIZE) as screen, progress("Taking pictures") as report:
            from vrguide.render.detail import HIGH  # late: `Offscreen` reports a missing OpenGL better

            with premises.renderer(HIGH) as renderer:
                for count, feature in enumerate(features.values()):
                    report(feature.id, count / len(features))
                    snapshot = staged(premises.venue, feature)
                    eye = snapshot.site_from_stage.inverse() @ viewpoint(premises.venue.ground, feature)
                    view = View(eye, _FIELD, screen.framebuffer, (0, 0, *SIZE))
                    renderer.draw(snapshot, Frame(FrameInput(snapshot.time, eye), (view,)))
                    file = io.BytesIO()
                    Image.fromarray(screen.read()).convert("RGB").save(file, "JPEG", quality=82)
                    stills[feature.id] = file.getvalue()
    except DeviceError as error:
        announce(f"The report will have no pictures. {error}")
    return stills


def staged(venue: Venue, feature: Feature) -> Snapshot:
    visit = Visit(replace(venue, site=gathered_at(feature, venue.site)), venue.site.languages[0], None, 0)
    shown = element("pointing", id="p", target=feature.id, start=0, relax=2 * _POINTING_AT)
    shown += element("gazeShift", id="g", target=EGO)
    visit.send(read_bml(element("bml", shown, id="still", characterId=GUIDE), "the report"))
    return replace(visit.advance(FrameInput(_POINTING_AT, None)), fade=0.0)


def viewpoint(ground: Ground, feature: Feature) -> Pose:
    """It steps back, as far as there is room, until both he and the thing are in the picture."""
    listener, guide, thing = feature.activations[0].position, feature.guide_points[0], feature.locations[0]
    first = yaw_towards(listener, guide)
    ahead = first + wrap_angle(yaw_towards(listener, thing) - first) / 2
    widest = 2 * _SPREAD * _FIELD.right
    for back in _STEPS_BACK:
        feet = ground.slide(listener, -back * math.sin(ahead), -back * math.cos(ahead))
        spread = wrap_angle(yaw_towards(feet, guide) - yaw_towards(feet, thing))
        if abs(spread) < widest and flat_distance(feet, guide) > _WHOLE_FIGURE:
            break
    yaw = yaw_towards(feet, thing) + min(max(spread, -widest), widest) / 2
    rise = math.atan2(thing[1] - feet[1] - EYE_HEIGHT, max(flat_distance(feet, thing), 1.0))
    pitch = min(max(rise / 2 - 0.06, _PITCH[0]), _PITCH[1])
    return Pose((feet[0], feet[1] + EYE_HEIGHT, feet[2]), yaw_pitch_rotation(yaw + math.pi, pitch))
