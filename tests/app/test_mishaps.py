"""What may go wrong around a visit, none of which ends it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest

from benchmarks.day.__main__ import spend_day
from benchmarks.day.booth import Booth
from benchmarks.day.gauges import descendants, holdings, trends
from benchmarks.day.public import Public
from tests.foyer.station import station_site
from tests.support.program import Program
from tests.support.visits import BUILDING, RUN, LiveVisit
from vrguide.app.hosting import House
from vrguide.app.loading import choose
from vrguide.cache import cache_folder
from vrguide.foley.library import RECIPES, bundled_effect
from vrguide.render.gl import Objects
from vrguide_devices.audio.openal import Buffer, Source

pytestmark = pytest.mark.slow

SOUNDS = cache_folder().absolute() / "sounds"
# In mounts of its own: the site is read-only, and all else that it may write to is a disk of 64 kB.
CRAMPED = """
mount --bind "$SITE" "$SITE" && mount -o remount,bind,ro "$SITE" && ! touch "$SITE/x" 2>/dev/null &&
mount -t tmpfs -o size=64k disk "$HOME" && head -c 40k /dev/zero > "$HOME/other" &&
ln -s "$SOUNDS" "$HOME/sounds" && "$@"
status=$?
cp "$HOME/trace.jsonl" .
exit $status
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return station_site(tmp_path_factory.mktemp("mishaps"), "off_seconds = 1")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Empty but for the usual cache's sound effects, which are slow to make."""
    (folder := tmp_path_factory.mktemp("cache")).joinpath("sounds").symlink_to(SOUNDS)
    for name in RECIPES:
        bundled_effect(name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VRGUIDE_CACHE", str(folder))
        patch.setenv("VRGUIDE_CONFIG", str(tmp_path_factory.mktemp("config")))
        patch.setenv("VRGUIDE_VOICE", "espeak")
        yield folder


@pytest.fixture(scope="module")
def strangers():
    """Workers that other tests have left in this process."""
    return set(descendants(os.getpid()))


@pytest.fixture(scope="module")
def booth(site, cache, strangers):
    programme = choose(str(site), None, None)
    premises = programme.load()
    with ExitStack() as stack:
        yield Booth(programme, premises, House(programme, premises), stack, drawn_every=40)


def damage(cache):
    """Files are emptied, cut short and overwritten in turn."""
    ways = (
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:9] + bytes(99) + data[108:],
    )
    files = sorted(file for file in cache.glob("*/*") if file.is_file() and not file.parent.is_symlink())
    for number, file in enumerate(files):
        file.write_bytes(ways[number % 3](file.read_bytes()))
    return {file.parent.name for file in files}


def test_she_hears_the_same_tour_though_workers_are_killed_and_the_cache_is_damaged(
    booth, cache, strangers, capsys
):
    def heard(at_each_sentence):
        voices = {}
        for snapshot in booth.admit(Public(booth.foyer, 0).visit(120, dutiful=True)):
            for voice in snapshot.voices:
                if voice.id not in voices:
                    voices[voice.id] = voice.utterance.line.text, bool(voice.utterance.samples.any())
                    at_each_sentence(len(voices))
        return list(voices.values())

    def mishap(sentence):
        if sentence in (1, 3):
            assert "speech" in damage(cache)
            killed.update(workers := set(descendants(os.getpid())) - strangers)
            for worker in workers:
                os.kill(worker, signal.SIGKILL)

    killed = set()
    calm = heard(lambda _: None)
    assert heard(mishap) == calm
    assert (calm[-1], all(sounded for _, sounded in calm)) == (("Goodbye.", True), True)
    assert len(killed) >= 3, "both workers, and then the one that took the place of the first"
    assert capsys.readouterr().err == ""


def test_a_few_visitors_leave_no_handle_thread_or_process_behind(booth):
    first, *_, last = spend_day(booth, visits=booth.work["visits"] + 3, seconds=0, seed=0)
    assert all(first[gauge] >= last[gauge] for gauge in ("file_handles", "threads", "processes"))
    assert all(booth.work[kind] for kind in ("frames_drawn", "frames_with_sound", "sentences"))


def test_the_gauges_see_each_kind_of_leak(booth):
    before = holdings()
    with ExitStack() as leaks:
        with Objects() as passing:  # their names are not given out again, and leave a gap
            for _ in range(1500):
                passing.texture()
        objects = leaks.enter_context(Objects())
        for _ in range(5):
            objects.texture(), objects.buffer()
            leaks.enter_context(closing(Source()))
            leaks.enter_context(closing(Buffer(np.zeros(9, np.int16), 8000)))
        leaks.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        ballast = np.ones(8_000_000), [[n] for n in range(100_000)]
        after = holdings()
        del ballast
    grown = {trend.gauge for trend in trends([before] * 6 + [after] * 2) if not trend.flat}
    assert grown == set(before) - {"threads", "workers_memory_mb"}
    assert all(trend.flat for trend in trends([before] * 2 + [after] * 6)), "caches may fill at first"


def test_two_visits_run_side_by_side_on_one_damaged_cache(screen, site, cache, tmp_path):
    choose(str(site), None, None).load()
    assert "ground" in damage(cache)
    command, env = [*RUN, site, "--mode", "desktop"], screen.env | {"GALLIUM_NOOP": "1"}
    with LiveVisit(command, env, tmp_path / "a") as one, LiveVisit(command, env, tmp_path / "b") as other:
        for visit in (one, other):
            visit.until(lambda row: row.get("event") == "syncPointProgress", "the greeting", BUILDING)
        one.process.kill()
        then = other.catch_up()[-1]["t"]
        other.until(lambda row: row.get("t", 0) > then + 0.5, "it to go on alone")
        assert (one.stderr, other.stderr) == ("", "")


def test_a_kiosk_runs_on_a_full_disk_from_a_read_only_site(screen, site, cache, tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system lets nobody have mounts of their own")
    (disk := tmp_path / "disk").mkdir()
    places = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME", "VRGUIDE_CACHE", "VRGUIDE_CONFIG"), str(disk))
    env = screen.env | places | {"SITE": str(site), "SOUNDS": str(SOUNDS), "GALLIUM_NOOP": "1"}
    visit = [*RUN[:-1], disk / "trace.jsonl", site, "--kiosk", "--mode", "desktop", "--seconds", 1]
    command = ["unshare", "-rm", "sh", "-c", CRAMPED, "sh", *visit, "--stats", "stats.json"]
    with Program(command, env, tmp_path) as kiosk:
        assert kiosk.finish(BUILDING) == 0, kiosk.stderr
    notices = kiosk.stderr.splitlines()
    assert all("No space left" in notice for notice in notices), kiosk.stderr
    assert sum("The trace ends here" in notice for notice in notices) == 1
    rows = [json.loads(line) for line in (tmp_path / "trace.jsonl").read_text().splitlines()]
    assert rows[0]["format"] == "vrguide-trace"
    assert json.loads((tmp_path / "stats.json").read_text())["frames"] > 1


def test_a_notice_that_cannot_be_logged_ends_nothing():
    code = "from vrguide.errors import announce; announce('one'); announce('two'); print('goes on')"
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run(
            [sys.executable, "-E", "-c", code], stderr=full, stdout=subprocess.PIPE, text=True
        )
    assert (ran.stdout, ran.returncode) == ("goes on\n", 0)
