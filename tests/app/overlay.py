"""How well the overlay sits during a simulated walk in the sample site, through the rig that a tablet uses.

For the figures of a longer walk: python -m tests.app.overlay SECONDS
"""

import json
import math
import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from vrguide.app import loop
from vrguide.app.loading import choose
from vrguide.app.onsite.assembly import open_viewfinder
from vrguide.app.onsite.rigs import FilmedTabletRig
from vrguide.app.onsite.sources import Sources
from vrguide.sensing import Estimate
from vrguide.site.story import sentences
from vrguide.space import Pose, flat_distance, rotation_matrices, unit, wrap_angle
from vrguide.visit.visit import Visit
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.speech.service import SpeechService

# The middle of the picture, its corners and the middles of its edges.
DIRECTIONS = unit([(x, y, -1) for x in (-0.55, 0, 0.55) for y in (-0.4, 0, 0.4)])


@dataclass(frozen=True)
class Sample:
    time: float
    truth: Pose
    estimate: Estimate

    @property
    def locked(self):
        return self.estimate.source in ("marker", "photos")

    def overlay_deg(self, distance):
        """The most by which a virtual thing so far away is drawn beside its true place in the picture."""
        drawn = self.estimate.site_from_camera
        things = DIRECTIONS * distance @ rotation_matrices(self.truth.orientation).T + self.truth.position
        seen = unit((things - drawn.position) @ rotation_matrices(drawn.orientation))
        return math.degrees(2 * math.asin(np.linalg.norm(seen - DIRECTIONS, axis=1).max() / 2))

    @property
    def position_error(self):
        return flat_distance(self.truth.position, self.estimate.site_from_camera.position)

    @property
    def honest(self):
        true, drawn = (
            math.atan2(*pose.looking[::2]) for pose in (self.truth, self.estimate.site_from_camera)
        )
        return (
            self.position_error <= self.estimate.position_accuracy
            and abs(wrap_angle(true - drawn)) <= self.estimate.heading_accuracy
        )


def walk(seconds):
    """A sample for each picture. Every text is cut to its first sentence, so that she mostly walks."""
    programme = choose(None, None, None, on_site=True)
    texts = {
        key: replace(text, body=sentences(text.body)[0].text) if text.body else text
        for key, text in programme.site.texts.items()
    }
    programme = replace(programme, site=replace(programme.site, texts=texts))
    premises, samples = programme.load(), []
    with Offscreen(16, 16), SpeechService(print) as speech, ExitStack() as stack:
        visit = Visit(premises.venue, programme.language, programme.tour, 0)
        viewfinder = open_viewfinder(Sources(simulate=True), programme, premises, visit, stack, live=False)
        registration, poll = viewfinder.registration, viewfinder.registration.poll

        def noted_poll():
            estimate, time = poll(), registration.picture.time
            samples.append(Sample(time, registration.feed.source.truth(time), estimate))
            return estimate

        registration.poll = noted_poll
        loop.run(
            FilmedTabletRig(viewfinder, lambda time: time > seconds, None),
            loop.Bare(visit),
            speech,
            None,
            None,
            live=False,
        )
    return samples, visit


def figures(samples):
    first = next(number for number, sample in enumerate(samples) if sample.locked)
    since = samples[first:]

    def spread(values):
        return dict(
            zip(
                ("median", "p95", "worst"),
                np.percentile(values, (50, 95, 100)).round(3).tolist(),
                strict=True,
            )
        )

    return {
        "walked_m": round(
            sum(flat_distance(a.truth.position, b.truth.position) for a, b in pairwise(samples[::10]))
        ),
        "first_lock_s": samples[first].time,
        "locked_since": round(float(np.mean([sample.locked for sample in since])), 3),
        "overlay_deg_at_20_m": spread([sample.overlay_deg(20) for sample in since]),
        "overlay_deg_at_5_m": spread([sample.overlay_deg(5) for sample in since]),
        "position_m": spread([sample.position_error for sample in since]),
        "shown_position_m": spread([sample.estimate.position_accuracy for sample in since]),
        "inside_shown_accuracy": round(float(np.mean([sample.honest for sample in samples])), 3),
    }


if __name__ == "__main__":
    measured, ended = walk(float(sys.argv[1]))
    print(json.dumps(figures(measured) | {"heard": sorted(ended.guide.heard)}, indent=1))
