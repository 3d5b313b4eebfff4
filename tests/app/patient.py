"""A supervised program whose runs go as its arguments say: crash, hang, refuse, linger, leave or work."""

import json
import os
import signal
import sys
import time

from vrguide.app.supervisor import Patience, supervise
from vrguide.errors import DeviceError
from vrguide.utterance import Line
from vrguide_devices.speech.messages import JOB, encode_job
from vrguide_devices.speech.voices import ESPEAK
from vrguide_devices.workers import Worker


def main(fates):
    def work(heart):
        fate = fates[0]
        print(json.dumps({"fate": fate, "pid": os.getpid(), "restarted": heart.restarted}), flush=True)
        if fate == "refuse":
            raise DeviceError("window", "there is no display", "Plug one in.")
        if fate == "stillborn":
            raise RuntimeError
        heart.beat()
        if fate == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if fate in ("linger", "leave"):
            heart.leave()
        if fate in ("hang", "linger"):
            os.kill(os.getpid(), signal.SIGSTOP)
        if fate == "work":
            worker = Worker("vrguide_devices.speech.worker")
            worker.send(JOB, encode_job(Line("Hello", "en"), ESPEAK))
            print(json.dumps({"working": True}), flush=True)
            while True:
                heart.beat()
                time.sleep(0.02)

    hang = 0.5 if "hang" in fates else 120
    return supervise(work, lambda: fates.pop(0), Patience(frame=hang, leaving=1, first_pause=0.01))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
