import shutil
from pathlib import Path

import pytest

from vrguide.authoring.draft.draft import Draft

YARD = Path(__file__).parents[2] / "site" / "yard"


@pytest.fixture
def folder(tmp_path):
    """The yard without its models, which a draft does not read."""
    return Path(shutil.copytree(YARD, tmp_path / "yard"))


@pytest.fixture
def draft(folder):
    return Draft(folder)


@pytest.fixture
def contents(folder):
    return lambda: {file.name: file.read_bytes() for file in folder.iterdir()}
