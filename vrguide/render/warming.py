"""Compiles the renderer's kernels, or reads them from the cache. It needs no OpenGL context."""

import numpy as np

from vrguide.frame import View, field_of_view
from vrguide.render import cast, hands, lamps, scenery, shadows, skinning, skylight
from vrguide.render.camera import camera_of, eye_block
from vrguide.render.draws import NO_DRAWS, as_commands
from vrguide.render.outfits import tabulate
from vrguide.render.premultiplying import premultiplied
from vrguide.render.submitting import submit, tabulate_bindings
from vrguide.space import Pose


def warm_up() -> None:
    view = View(Pose(), field_of_view(1, 1), 0, (0, 0, 1, 1))
    camera = camera_of(Pose(), [view])
    eye_block(view)
    premultiplied(np.zeros((1, 1, 4), np.uint8))
    points, lengths, numbers = np.zeros((0, 3)), np.zeros(0), np.zeros(0, np.int64)
    seen = camera.sees(points, points)
    _, stretches, _ = as_commands(NO_DRAWS, numbers, numbers, 1)
    submit(numbers, *tabulate_bindings([]), numbers, 0, stretches, 0, True)
    clusters = scenery.Clusters(NO_DRAWS, seen, points, points, points, points)
    scenery.runs(clusters, camera.planes, camera.origin, 1.0)
    lamps.nearest_lamps(camera.planes, camera.origin, points, points, points, 0.0, 1)
    hands.carried(np.zeros((0, 3, 4), np.float32), lengths)
    cast.survey(points, points, camera.origin, camera.planes, camera.origin)
    cast.ranges_to_boxes(points, points, points)
    shadows.fit_squares(points, points, 0, np.eye(3), np.zeros((shadows.MAPS, 4)))
    shadows.snap_square(np.ones(4), 1, np.eye(3))
    skylight.strayed(points, points, lengths, numbers)
    actors = tabulate([]), numbers, cast.NO_JOINTS, cast.NO_MORPHS
    starts, *_, feet = skinning.measure(*actors)
    cast.grounded(feet, numbers, camera.origin)
    *_, bases = skinning.pack(*actors, starts, points, lengths)
    skinning.draws_for(actors[0], numbers, seen, bases, lengths, lengths, 0.0)
