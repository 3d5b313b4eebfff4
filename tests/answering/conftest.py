import pytest

from benchmarks.questions.accuracy import sample_site


@pytest.fixture(scope="session")
def sverresborg():
    """Its texts only: no model is built."""
    return sample_site()
