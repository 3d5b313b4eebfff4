import json
from contextlib import ExitStack

import pytest

from tests.conformance.audience import TARGETS
from vrguide import Stage


@pytest.fixture(scope="module")
def stages():
    """Gives a stage at time 0 that speaks with eSpeak. Equal ones are made only once."""
    made = {}

    def stage(characters=None, targets=TARGETS, **options):
        key = json.dumps([characters, targets, options])
        if key not in made:
            made[key] = stack.enter_context(Stage(characters, targets, **options))
        made[key].reset()
        return made[key]

    with ExitStack() as stack:
        yield stage


@pytest.fixture(autouse=True)
def _quick_voice(monkeypatch):
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")


@pytest.fixture
def stage(stages):
    return stages()
