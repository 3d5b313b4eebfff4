from itertools import pairwise, permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vrguide.minds.itinerary import short_way


def test_a_near_stop_is_not_taken_first_if_that_means_walking_back():
    places = np.array([0, 1, -1.5, 5, 9])
    assert short_way(abs(places[:, None] - places), 0, [1, 2, 3, 4]) == [2, 1, 3, 4]


def test_two_hundred_shuffled_stops_round_a_ring_are_taken_in_turn():
    steps = np.r_[0, np.random.default_rng(0).permutation(200) + 1]
    places = np.exp(2j * np.pi * steps / 201)
    way = short_way(abs(places[:, None] - places), 0, range(1, 201))
    assert set(abs(np.diff(steps[way]))) == {1}


def test_a_stop_with_no_way_on_to_the_others_is_still_taken():
    distances = np.array([[0, 1, 2, 3], [1, 0, np.inf, np.inf], [2, np.inf, 0, 1], [3, np.inf, 1, 0]])
    assert sorted(short_way(distances, 0, [1, 2, 3])) == [1, 2, 3]


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=1, max_size=7))
def test_the_way_takes_each_stop_once_and_is_nearly_the_shortest(places):
    distances = np.linalg.norm(np.array(places)[:, None] - places, axis=2)
    stops = range(1, len(places))

    def length(way):
        return sum(distances[leg] for leg in pairwise([0, *way]))

    way = short_way(distances, 0, stops)
    assert sorted(way) == list(stops)
    assert length(way) <= 1.15 * min(map(length, permutations(stops))) + 1e-9
