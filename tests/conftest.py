import os
import signal
from pathlib import Path

import huggingface_hub.constants  # noqa: F401  it reads the environment once, which must not be a test's
import numpy as np
import pytest
from hypothesis import settings

os.environ["PYOPENGL_ERROR_CHECKING"] = "1"  # the product turns it off
os.environ["VRGUIDE_QUESTIONS"] = "keywords"  # only the tests of the models load them
for name in [n for n in os.environ if n.startswith(("VHMSG_", "VRGUIDE_TOKEN", "VRGUIDE_BROKER"))]:
    del os.environ[name]  # the developer's own broker is none of the tests' business
# A background job ignores Ctrl-C, and so would the programs to which tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = ["tests.support.fixtures", "tests.support.espeak"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

REFERENCE_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that no worker is left alone with one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(autouse=True)
def _numeric_faults_fail():
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        yield


@pytest.fixture(autouse=True)
def config_folder(tmp_path_factory, monkeypatch):
    """Each test starts with no calibration, and leaves the developer's own alone."""
    folder = tmp_path_factory.mktemp("config")
    monkeypatch.setenv("VRGUIDE_CONFIG", str(folder))
    return folder


@pytest.fixture(scope="session")
def reference_data():
    """Other people's files with ground truth. They lie beside the checkout and are never copied into it."""
    if not REFERENCE_DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no reference data in {REFERENCE_DATA}")
    return REFERENCE_DATA
