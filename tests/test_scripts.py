"""The set-up scripts. Their first installation is what every run of the tests begins with."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def pins(name):
    lines = (ROOT / name).read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def test_the_pins_satisfy_every_dependency():
    for name, wanted in [
        ("requirements.txt", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["questions"]),
        ("requirements-dev.txt", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]),
        ("requirements-bench.txt", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["bench"]),
    ]:
        for need in map(Requirement, wanted):
            versions = [
                next(iter(pin.specifier)).version
                for pin in pins(name)
                if pin.name == canonicalize_name(need.name)
            ]
            assert versions, f"{name} lacks {need}: run scripts/pin"
            assert all(version in need.specifier for version in versions), f"{need}: run scripts/pin"


def test_the_tests_run_on_the_versions_that_visitors_get():
    assert set(pins("requirements.txt")) <= set(pins("requirements-dev.txt"))
    assert set(pins("requirements.txt")) <= set(pins("requirements-bench.txt"))


@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt", "requirements-bench.txt"])
def test_the_pins_name_no_index(name):
    assert not re.search("://|--index|--find-links", (ROOT / name).read_text())


@pytest.fixture
def checkout(tmp_path):
    """The scripts in a folder with a space in its name."""
    folder = tmp_path / "my museum"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    for name in ("pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def start(checkout, **settings):
    command = [checkout / "scripts" / "start", "--json"]
    return subprocess.run(command, cwd="/", env=os.environ | settings, capture_output=True, text=True)


def test_without_a_new_enough_python_start_says_what_it_needs(checkout, tmp_path):
    for tool in ("dirname", "readlink"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    result = start(checkout, PATH=str(tmp_path), PYTHON="")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Python 3.11 or newer" in result.stderr


@pytest.mark.slow
def test_a_half_made_environment_is_made_again_and_no_network_is_one_message(checkout):
    debris = checkout / ".venv" / "bin" / "python"
    debris.parent.mkdir(parents=True)
    debris.touch()
    result = start(checkout, PYTHON=sys.executable, PIP_NO_INDEX="1", UV_OFFLINE="1", UV_NO_CACHE="1")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.endswith("could not be installed. Check the network, and try again.\n")
    assert "Traceback" not in result.stderr
    assert subprocess.run([debris, "-c", "import pip"]).returncode == 0
