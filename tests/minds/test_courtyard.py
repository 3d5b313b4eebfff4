"""The start of the long rehearsal, on the sample site."""

import pytest

from benchmarks.hour import endure
from vrguide.app.loading import choose


@pytest.mark.slow
def test_the_castle_lives_and_nobody_is_stuck_frozen_or_inside_another(espeak):
    result = endure(choose(None, None, None).load().venue, espeak, "follows", 60, seed=0)
    assert not result["problems"]
    assert not result["warnings"]
    assert all(result["walked_m"][name] > 10 for name in ("guard", "woman", "king"))
