"""Compiles the renderer's kernels, or reads them from the cache. It needs no OpenGL context."""

import numpy as np

from vrguide.frame import View, field_of_view
from vrguide.render import cast, scenery, shadows, skinning, skylight
from vrguide.render.camera import camera_of, eye_block
from vrguide.render.draws import NO_DRAWS, as_commands
from vrguide.render.outfits import tabulate
from vrguide.space import Pose


def warm_up() -> None:
    view = View(Pose(), field_of_view(1, 1), 0, (0, 0, 1, 1))
    camera = camera_of(Pose(), [view])
    eye_block(view)
    points, lengths, numbers = np.zeros((0, 3)), np.zeros(0), np.zeros(0, np.int64)
    seen = camera.sees(points, points)
    as_commands(NO_DRAWS, numbers, numbers, 1)
    scenery.runs(scenery.Clusters(NO_DRAWS, seen, points, points, points), seen, camera.origin, 1.0)
    cast.survey(points, points, camera.origin, camera.origin)
    cast.ranges_to_boxes(points, points, points)
    shadows.fit_squares(points, points, 0, np.eye(3), np.zeros((shadows.MAPS, 4)))
    shadows.snap_square(np.ones(4), 1, np.eye(3))
    skylight.strayed(points, points, lengths, numbers)
    actors = tabulate([]), numbers, cast.NO_JOINTS, cast.NO_MORPHS
    starts, *_ = skinning.measure(*actors)
    *_, bases = skinning.pack(*actors, starts, points, lengths)
    skinning.draws_for(actors[0], numbers, seen, bases, lengths, lengths, 0.0)
