"""The worker process, with and without its models."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soxr

from benchmarks.questions.accuracy import cases
from tests.app.command import vrguide
from tests.site.samples import yard_site
from vrguide.answering.passages import library_of
from vrguide.app.ask import ask
from vrguide.cache import cache_folder
from vrguide.errors import DeviceError, InputError
from vrguide.questions import RATE, Question
from vrguide.utterance import Line
from vrguide_devices.questions import messages, models
from vrguide_devices.questions.reference import load_sentence_model
from vrguide_devices.questions.service import MOST_WAITING, QuestionService
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.video import WaveFile

DEPTH = Question(1, "en", "How deep is the well?")
SILENCE = Question(2, "en", samples=np.zeros(RATE, np.int16))


def answered(service, *questions):
    service.request(questions)
    return service.collect(wait=True)


def own_workers():
    tasks = Path("/proc/self/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return {pid for pid in children if b"questions.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()}


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
def test_every_question_is_answered_though_the_worker_dies_and_none_after_a_drop(sverresborg):
    others = own_workers()
    with QuestionService(sverresborg, print) as service:
        assert [answer.kind for answer in answered(service, DEPTH, SILENCE)] == ["answer", "deaf"]
        (worker,) = own_workers() - others
        os.kill(worker, signal.SIGKILL)
        service.request([DEPTH])
        service.drop()
        answers = answered(service, *(replace(DEPTH, number=n) for n in range(MOST_WAITING + 1)))
        assert [answer.number for answer in answers] == list(range(MOST_WAITING + 1))
        assert [answer.kind for answer in answers] == ["unheard"] + ["answer"] * MOST_WAITING
    assert own_workers() == others


def test_a_brief_reaches_the_worker_whole(sverresborg):
    brief = messages.Brief(library_of(sverresborg, "nb"), speech=models.speech_model(sverresborg), warm=True)
    assert messages.decode_brief(messages.encode_brief(brief)) == brief


def test_damaged_models_are_announced_and_keywords_serve(sverresborg, tmp_path, monkeypatch):
    monkeypatch.delenv("VRGUIDE_QUESTIONS")
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("half a download")
    broken = replace(sverresborg.questions, speech_model=str(tmp_path), sentence_models={"en": str(tmp_path)})
    notices = []
    with QuestionService(replace(sverresborg, questions=broken), notices.append) as service:
        assert [answer.kind for answer in answered(service, DEPTH, SILENCE)] == ["answer", "deaf"]
    assert ["cannot be loaded" in notices[0], "has no generation_config.json" in notices[1]] == [True, True]


def test_without_the_extra_a_typed_question_is_answered(tmp_path):
    absent = "import sys; sys.modules.update(faster_whisper=None, tokenizers=None, safetensors=None)"
    command = [sys.executable, "-c", f"{absent}; from vrguide.cli import main; main()", "ask"]
    arguments = [yard_site(tmp_path), "--text", "Who was the cook?", "--json"]
    env = os.environ | {"VRGUIDE_QUESTIONS": ""}
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, env=env, check=True)
    result = json.loads(done.stdout)
    assert (result["feature"], "Åse" in result["text"], "](" in result["text"]) == ("garden", True, False)
    assert "vrguide[questions]" in done.stderr


def test_bad_questions_are_refused_with_the_reason(sverresborg, tmp_path):
    (tmp_path / "words.wav").write_text("no sound")
    with WaveFile(tmp_path / "long.wav", 8000, channels=1) as file:
        file.add_sound(np.zeros((8000 * 31, 1)))
    for asked, near, cause in [
        (" ", None, "empty"),
        ("why " * 200, None, "800 characters"),
        ("Why?", "wel", 'mean "well"'),
        (tmp_path / "words.wav", None, "not a sound file"),
        (tmp_path / "long.wav", None, "31 s"),
    ]:
        with pytest.raises(InputError, match=cause):
            ask(sverresborg, "en", asked, near, print)


@pytest.fixture(scope="module")
def equipped(sverresborg):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("VRGUIDE_QUESTIONS")
        needed = (models.sentence_model(sverresborg, "en"), models.reranker(sverresborg, "en"))
        try:
            for model in (*needed, models.speech_model(sverresborg)):
                model.folder() or model.download()
        except DeviceError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        service = QuestionService(sverresborg, print, patient=True)
    with service:
        yield service


@pytest.fixture(scope="module")
def spoken():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VRGUIDE_VOICE", "en_US-john-medium")
        with SpeechService(print) as speech:
            speech.request(
                [
                    Line("In which year did they build this castle?", "en"),
                    Line("Say that again, please.", "en"),
                ]
            )
            return speech.collect(wait=True)


@pytest.mark.slow
def test_with_the_models_questions_in_other_words_are_answered_and_strange_ones_declined(equipped):
    english = [case for case in cases("tuning") if case.language == "en"]
    for kind, count, least in (("answerable", 16, 13), ("off-topic", 8, 7), ("uncovered", 4, 4)):
        some = [case for case in english if case.kind == kind][:count]
        answers = answered(equipped, *(Question(0, "en", case.question) for case in some))
        assert sum(case.met_by(answer) for case, answer in zip(some, answers, strict=True)) >= least


@pytest.mark.slow
def test_speech_is_recognised_noise_is_not_and_neither_is_stored(equipped, spoken):
    def stored():
        return {file for kind in ("sentences", "whisper") for file in (cache_folder() / kind).rglob("*")}

    assert answered(equipped, SILENCE)[0].kind == "unheard"
    before = stored()
    noise = np.random.default_rng(1).normal(0, 900, 2 * RATE).astype(np.int16)
    faint = soxr.resample(spoken[1].samples, spoken[1].rate, RATE) // 40
    answers = answered(equipped, *(Question(0, "en", samples=each) for each in (noise, noise[:0], faint)))
    assert [answer.command or answer.kind for answer in answers] == ["unheard", "unheard", "repeat"]
    assert stored() == before


@pytest.mark.slow
@pytest.mark.usefixtures("equipped")
def test_the_command_answers_a_sound_file(spoken, tmp_path):
    with WaveFile(tmp_path / "asked.wav", spoken[0].rate, channels=2) as file:
        file.add_sound(np.repeat(spoken[0].samples[:, None] / 32768, 2, axis=1))
    result = json.loads(
        vrguide("ask", "--audio", tmp_path / "asked.wav", "--json", VRGUIDE_QUESTIONS="").stdout
    )
    assert (result["feature"], "1183" in result["text"]) == ("gate", True)


@pytest.mark.slow
def test_a_text_means_the_same_among_hundreds_as_alone(sverresborg, equipped):
    model = load_sentence_model(models.sentence_model(sverresborg, "en").folder())
    texts = [f"{'old ' * (number % 3)}well {number}" for number in range(150)]
    together = model.embed(texts)
    for number in (0, 1, 77, 149):
        assert together[number] == pytest.approx(model.embed([texts[number]])[0], abs=1e-5)
