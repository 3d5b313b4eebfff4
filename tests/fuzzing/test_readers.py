import json
import os
import random
import subprocess
import sys

import pytest

from tests.fuzzing import bml, bvh, gltf, nmea, site
from tests.support.manual import ROOT


@pytest.mark.parametrize("reader", [bml, bvh, gltf, nmea, site], ids=lambda module: module.__name__)
def test_a_reader_survives_its_fuzzers_first_changes(reader, tmp_path):
    chance, seeds = random.Random(0), list(reader.seeds(tmp_path))
    inputs = {reader.changed(seed, chance) for seed in chance.choices(seeds, k=30)} - {None, *seeds}
    assert len(inputs) >= 10
    for data in sorted(inputs):
        reader.exercise(data, tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it forks, and caps the memory")
def test_input_far_beyond_a_limit_is_refused_under_a_memory_cap():
    command = [sys.executable, "-m", "tests.fuzzing.oversized"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True).stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    assert len(rows) > 50
    assert [row for row in rows if not row["refused"]] == []
