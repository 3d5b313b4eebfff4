"""What passes between the service and its worker, which are two halves of one program."""

import json
from dataclasses import asdict, dataclass, replace

import numpy as np

from vrguide.answering.passages import Library, Passage, Story
from vrguide.questions import LONGEST_QUESTION, MOST_CHARACTERS, RATE, Answer, Question
from vrguide_devices.questions.models import Model

BRIEF, QUESTION, NOTICE, READY, ANSWER = range(5)


@dataclass(frozen=True, slots=True)
class Brief:
    """All that the worker needs for one language. With no models it goes by keywords."""

    library: Library
    sentences: Model | None = None
    reranker: Model | None = None
    speech: Model | None = None
    patient: bool = False  # a question waits for a download, rather than doing without the model
    warm: bool = False  # Whisper is loaded before anyone speaks


def encode_brief(brief: Brief) -> bytes:
    return json.dumps(asdict(brief)).encode()


def decode_brief(data: bytes) -> Brief:
    brief = Brief(**(fields := json.loads(data)))
    library = fields["library"]
    passages = tuple(Passage(**each | {"wordings": tuple(each["wordings"])}) for each in library["passages"])
    stories = {name: Story(**story) for name, story in library["stories"].items()}
    sentences, reranker, speech = (
        Model(model["name"], tuple(model["files"]), model["fetched"]) if model else None
        for model in (fields["sentences"], fields["reranker"], fields["speech"])
    )
    library |= {"passages": passages, "stories": stories, "names": tuple(library["names"])}
    return replace(brief, library=Library(**library), sentences=sentences, reranker=reranker, speech=speech)


def encode_question(question: Question) -> bytes:
    spoken = question.samples is not None
    head = [question.number, question.language, question.text[:MOST_CHARACTERS], question.near, spoken]
    samples = np.zeros(0) if question.samples is None else question.samples[: int(LONGEST_QUESTION * RATE)]
    return json.dumps(head).encode() + b"\n" + samples.astype("<i2").tobytes()


def decode_question(data: bytes) -> Question:
    head, _, sound = data.partition(b"\n")
    number, language, text, near, spoken = json.loads(head)
    return Question(number, language, text, np.frombuffer(sound, "<i2") if spoken else None, near)


def encode_answer(answer: Answer) -> bytes:
    return json.dumps(asdict(answer)).encode()


def decode_answer(data: bytes) -> Answer:
    return Answer(**json.loads(data))
