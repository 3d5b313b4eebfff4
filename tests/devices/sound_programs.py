"""What `test_sound_cards` runs in processes of their own. Each prints its findings as JSON."""

import json
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from vrguide.app.doctor import hearing
from vrguide.errors import DeviceError
from vrguide.frame import Clip, Snapshot, Sound, Voice
from vrguide.space import Pose
from vrguide.talk import Talk, Turn
from vrguide.utterance import Line, Utterance
from vrguide_devices.audio.microphone import Microphone
from vrguide_devices.audio.outputs import Loopback, Speakers

RATE = 22_050
BASE_HERTZ, HERTZ_A_SECOND = 500, 100


def _scene(name, samples, elapsed, sounds=()):
    voice = Voice(name, Utterance(Line(""), (), (), samples, RATE), elapsed, (-2, 0, 0), (1, 0, 0))
    return Snapshot(elapsed, Pose(), Pose(), voices=(voice,), sounds=sounds)


def nothing_there():
    errors = []
    for device in (Speakers, Microphone):
        try:
            with device():
                pass
        except DeviceError as error:
            errors.append(str(error))
    return errors


def siren():
    """A line whose pitch tells the place in it. It ends a little after the second card has been opened."""
    seconds = np.arange(60 * RATE) / RATE
    phase = 2 * np.pi * (BASE_HERTZ + HERTZ_A_SECOND * seconds / 2) * seconds
    samples = (5000 * np.sin(phase)).astype(np.int16)
    notices, began, left = [], time.perf_counter(), 25

    def note(text):
        notices.append((text, time.perf_counter() - began))

    with Speakers(note, patient=True) as speakers:
        print(json.dumps(str(speakers.absence)), flush=True)
        while left and (elapsed := time.perf_counter() - began) < 50:
            speakers.update(_scene("siren", samples, elapsed))
            left -= len(notices) >= 3
            time.sleep(1 / 50)
        return {"notices": notices, "ended": elapsed, "latency": speakers.latency}


def takes():
    with Microphone(longest=0.5) as microphone:
        idle = microphone.poll(), len(microphone.stop())
        microphone.start()
        meter, full = [microphone.poll() for _ in range(3)][-1], microphone.full
        take, again = microphone.stop(), microphone.stop()
    return {"idle": idle, "meter": meter, "full": full, "take": take.tolist(), "again": len(again)}


def overhears():
    """Whether it is on, its level and the samples that it holds, as the snapshots' wishes change."""
    from vrguide.app.interpreter import Interpreter  # late: the other programs need none of it

    found = []
    with Microphone(longest=0.5) as microphone:
        interpreter = Interpreter(SimpleNamespace(collect=lambda wait: (), can_hear=True), microphone)
        for talk in Talk(), Talk(overhears=True), Talk(Turn.LISTENING, overhears=True), Talk():
            interpreter.heed(talk)
            level = interpreter.hear(wait=False).loudness
            found.append((microphone.metering or microphone.listening, level > 0, microphone.seconds > 0))
    return found


def doctor():
    return [finding.state for finding in hearing.microphone(None)]


def hours():
    """The megabytes gained over three hours of new lines, and as much of clips, each played briefly."""

    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6

    with Loopback() as ears:
        for count in range(700):
            samples = np.full(20 * RATE, count, np.int16)
            ears.update(_scene(str(count), samples, 0.0, (Sound(str(count), Clip(samples, RATE), 0.0),)))
            ears.render(200)
            if count == 150:
                before = resident()
        return resident() - before


if __name__ == "__main__":
    print(json.dumps({name: globals()[name]() for name in sys.argv[1:]}))
