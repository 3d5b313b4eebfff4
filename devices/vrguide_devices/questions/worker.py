"""The process that recognises questions and looks them up."""

import json

from vrguide_devices.workers import attend


def main() -> None:
    receive, send = attend()

    from vrguide_devices.questions import messages
    from vrguide_devices.questions.reference import Reference

    reference = Reference(lambda notice: send(messages.NOTICE, json.dumps(notice).encode()))
    while True:
        kind, body = receive()
        if kind == messages.BRIEF:
            reference.brief(messages.decode_brief(body))
            send(messages.READY, b"")
        else:
            send(messages.ANSWER, messages.encode_answer(reference.answer(messages.decode_question(body))))


if __name__ == "__main__":
    main()
