import os
import pickle
import signal
import sys
from dataclasses import astuple, replace
from pathlib import Path

import pytest

from tests.app.command import vrguide
from tests.site.samples import yard_site
from tests.support.processes import in_session
from tests.support.program import Program, environment
from tests.support.waiting import wait_until
from vrguide.app.live import Session
from vrguide.app.loading import choose

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc and sends signals")


def patient(folder, *fates):
    return Program([sys.executable, Path(__file__).with_name("patient.py"), *fates], environment(), folder)


def test_it_starts_again_after_a_crash_a_hang_and_a_lost_device_each_time_a_little_later(tmp_path):
    with patient(tmp_path, "crash", "hang", "refuse", "leave") as program:
        assert program.finish() == 0
        assert not in_session(program.process.pid)
    assert [run["restarted"] for run in program.records] == [False, True, True, True]
    assert [line for line in program.stderr.splitlines() if "starts again" in line] == [
        "vrguide: The kiosk was ended by signal 9. It starts again in 0.01 s.",
        "vrguide: The kiosk stopped answering. It starts again in 0.02 s.",
        "vrguide: The kiosk stopped with status 2. It starts again in 0.04 s.",
    ]


def test_what_is_wrong_from_the_start_is_said_once(tmp_path):
    with patient(tmp_path, "refuse", "leave") as program:
        assert program.finish() == 2
    assert program.stderr == "vrguide: window: there is no display. Plug one in.\n"


def test_work_that_never_shows_a_frame_is_given_up(tmp_path):
    with patient(tmp_path, *["stillborn"] * 9) as program:
        assert program.finish() == 1
    assert len(program.records) == 3
    assert program.stderr.endswith("Run: vrguide doctor\n")


def test_work_that_hangs_while_it_closes_is_ended_and_not_started_again(tmp_path):
    with patient(tmp_path, "linger", "crash") as program:
        assert program.finish() == 0
        assert not in_session(program.process.pid)
    assert len(program.records) == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_no_process_outlives_the_supervisor_even_one_that_hangs(tmp_path, how):
    with patient(tmp_path, "work") as program:
        program.until(lambda record: "working" in record, "the work to begin")
        os.kill(program.records[0]["pid"], signal.SIGSTOP)
        assert len(in_session(program.process.pid)) == 3
        program.process.send_signal(how)
        program.finish()
        wait_until(lambda: not in_session(program.process.pid), "the child and its worker to go")


def test_a_session_can_be_handed_to_a_spawned_process_as_windows_needs(tmp_path):
    session = Session(choose(str(yard_site(tmp_path)), None, None), "vr")
    copy = pickle.loads(pickle.dumps(session))
    site, rules = copy.programme.site, session.programme.site.nonverbal
    assert astuple(site.nonverbal) == astuple(rules)  # they are equal only to themselves, as keys of a cache
    assert replace(copy, programme=replace(copy.programme, site=replace(site, nonverbal=rules))) == session


def test_a_kiosk_with_no_display_says_so_once_and_records_no_preview(tmp_path):
    done = vrguide("run", yard_site(tmp_path), "--kiosk", status=2, folder=tmp_path)
    assert len(done.stderr.splitlines()) == 1
    assert "there is no display" in done.stderr
