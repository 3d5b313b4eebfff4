"""The import's process. It takes a job on standard input, and answers with progress, then the outcome."""

import os
import pickle
import sys
import threading

from vrguide.authoring.scans.conversion import convert
from vrguide.errors import InputError


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries print

    def send(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    source, target, options = pickle.load(sys.stdin.buffer)
    if os.name != "nt":  # where a blocked read of standard input can hang the loading of libraries
        threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        send(convert(source, target, options, lambda step, share: send((step, share))))
    except InputError as error:
        send(error)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
