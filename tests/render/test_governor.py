from itertools import pairwise

import pytest

from vrguide.errors import InputError
from vrguide.render.detail import BEST, LOW, SOFTWARE_STEPS, detail_named
from vrguide.render.governor import Governor, governor_for

BUDGET = 0.07
START = SOFTWARE_STEPS.index(LOW)


def steps_taken(cost_of, seconds=600):
    governor, now, steps = Governor(SOFTWARE_STEPS, LOW), 0.0, []
    while now < seconds:
        steps.append(SOFTWARE_STEPS.index(governor.detail))
        cost = cost_of(steps[-1], len(steps))
        now += cost
        governor.observe(cost, BUDGET, now)
    return steps


def test_a_slow_machine_soon_reaches_a_step_that_fits_and_stays():
    assert set(steps_taken(lambda step, _: 0.06 * 1.4**step)[30:]) == {0}


def test_a_fast_machine_climbs_to_the_top():
    assert steps_taken(lambda *_: 0.02, 30)[-1] == len(SOFTWARE_STEPS) - 1


def test_hitches_change_nothing():
    assert set(steps_taken(lambda _, frame: 0.5 if frame % 5 == 0 else 0.06)) == {START}


def test_a_step_that_looks_affordable_but_is_not_is_tried_ever_more_seldom():
    steps = steps_taken(lambda step, _: 0.03 if step <= START else 0.09)
    assert sum(after > before for before, after in pairwise(steps)) <= 5


def test_low_draws_a_big_window_small_and_never_enlarges_a_small_one():
    assert [LOW.drawn_size(1280, 720), LOW.drawn_size(320, 240)] == [(640, 360), (320, 240)]


def test_levels_are_found_by_name():
    assert detail_named("best") == BEST
    with pytest.raises(InputError, match="low, medium, high, best"):
        detail_named("ultra")


@pytest.mark.parametrize(("fps", "lines"), [(10, 360), (6, 270)])
def test_software_keeps_360_lines_down_to_eight_frames_a_second(fps, lines):
    governor = governor_for(software=True)
    for frame in range(100):
        governor.observe(1 / fps, BUDGET, frame / fps)
    assert governor.detail.drawn_size(1280, 720)[1] == lines
