"""Piper's neural voices, patched in memory to report durations and to take their noise from us."""

import json
import zlib
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from piper import PiperConfig, PiperVoice
from piper.patch_voice_with_alignment import add_alignment_output

from vrguide.errors import DeviceError
from vrguide.speech.phonemes import STRESS_MARKS, VOWELS, owners
from vrguide.speech.script import Piece, Sentence, script, speed
from vrguide.speech.takes import Symbol, Take, join_takes
from vrguide.utterance import Line, Utterance

_SLOWING = 1.1  # of the voice's own durations: a guide speaks more slowly than a reader of audio books
_FIXED_SHARE = 0.23  # of the time, measured: it does not scale, as durations are rounded up to frames
_NOISE_LENGTH = 262_139  # a prime, so that the noise does not repeat from one channel to the next


class PiperEngine:
    def __init__(self, model_file: Path, settings_file: Path) -> None:
        try:
            config = PiperConfig.from_dict(json.loads(settings_file.read_text(encoding="utf-8")))
            self._voice = PiperVoice(session=_session(model_file), config=config)
            self.speak(Line("a"))
        except Exception as error:  # protobuf, ONNX Runtime and Piper each have their own
            if isinstance(error, FileNotFoundError):
                remedy = "A Piper voice needs its .onnx and .onnx.json files side by side."
                raise DeviceError(error.filename, "no such file", remedy) from error
            remedy = "Delete it and its .json file, and fetch the voice again."
            raise DeviceError(model_file, "damaged, or not a Piper voice", remedy) from error

    def speak(self, line: Line) -> Utterance:
        takes = [self._take(sentence, speed(line)) for sentence in script(line)]
        return join_takes(line, takes, self._voice.config.sample_rate)

    def _take(self, sentence: Sentence, rate: float) -> Take:
        config = self._voice.config
        spoken = [each for each in self._pronounce(sentence) if each[0] in config.phoneme_id_map]
        ids = np.array([self._voice.phonemes_to_ids([symbol for symbol, _ in spoken])], np.int64)
        random = np.random.default_rng(zlib.crc32(ids.tobytes()))
        scales = [
            config.noise_scale,
            config.length_scale * _SLOWING * (1 / rate - _FIXED_SHARE) / (1 - _FIXED_SHARE),
            config.noise_w_scale,
        ]
        inputs = {
            "input": ids,
            "input_lengths": np.array([ids.size], np.int64),
            "scales": np.array(scales, np.float32),
            "noise": random.standard_normal(_NOISE_LENGTH, np.float32),
        }
        if config.num_speakers > 1:
            inputs["sid"] = np.zeros(1, np.int64)
        samples, frames = self._voice.session.run(None, inputs)

        # The ids are a start mark, then a blank and a symbol in turn. A sound begins with its blank.
        ends = np.cumsum(frames.ravel(), dtype=float)[::2] * config.hop_length / config.sample_rate
        symbols = [
            Symbol(symbol, start, end, word)
            for (symbol, word), start, end in zip(spoken, ends.tolist(), ends[1:].tolist(), strict=False)
        ]
        return Take(samples.ravel(), symbols, sentence[-1].pause)

    def _pronounce(self, sentence: Sentence) -> list[tuple[str, int | None]]:
        """Each symbol with its written word.

        The sentence is pronounced whole, so that "the" and "of" keep their weak forms. A word with its own
        IPA goes through that as a stand-in, whose symbols are then replaced.
        """
        texts = [_stand_in(piece) if piece.ipa else piece.text for piece in sentence]
        whole = " ".join(text + piece.pause for text, piece in zip(texts, sentence, strict=True))
        symbols = self._symbols(whole)
        spoken: list[tuple[str, int | None]] = []
        replaced = set()
        for symbol, index in zip(symbols, owners(symbols, [self._symbols(t) for t in texts]), strict=True):
            if index is None:
                spoken.append((symbol, None))
            elif not sentence[index].ipa:
                spoken.append((symbol, sentence[index].word))
            elif index not in replaced:
                replaced.add(index)
                spoken += [(own, sentence[index].word) for own in sentence[index].ipa]
        return spoken

    def _symbols(self, text: str) -> str:
        return " ".join("".join(sentence) for sentence in self._voice.phonemize(text))


def _stand_in(piece: Piece) -> str:
    return "Ed" if piece.ipa.lstrip(STRESS_MARKS)[:1] in VOWELS else "Ted"


def _session(model_file: Path) -> onnxruntime.InferenceSession:
    model = onnx.load(model_file, load_external_data=False)
    if len(model.graph.output) == 1:
        add_alignment_output(model)
    _feed_noise(model.graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # leaves the other cores to the frame, and sums in one order
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


def _feed_noise(graph: onnx.GraphProto) -> None:
    """Replaces each random node with values read round and round from a new input, `noise`.

    The noise gives a voice its melody and rhythm. ONNX Runtime seeds it only once for a session, so a
    sentence would depend on all that were spoken before it.
    """
    node, integer = onnx.helper.make_node, onnx.TensorProto.INT64
    graph.input.append(onnx.helper.make_tensor_value_info("noise", onnx.TensorProto.FLOAT, [_NOISE_LENGTH]))
    for name, value in (("noise/zero", 0), ("noise/one", 1), ("noise/length", _NOISE_LENGTH)):
        graph.initializer.append(onnx.helper.make_tensor(name, integer, [], [value]))
    for place in reversed(range(len(graph.node))):
        if graph.node[place].op_type != "RandomNormalLike":
            continue
        like, out = graph.node[place].input[0], graph.node[place].output[0]
        del graph.node[place]
        steps = [
            node("Size", [like], [f"{out}/size"]),
            node("Range", ["noise/zero", f"{out}/size", "noise/one"], [f"{out}/count"]),
            node("Mod", [f"{out}/count", "noise/length"], [f"{out}/places"]),
            node("Gather", ["noise", f"{out}/places"], [f"{out}/values"]),
            node("Shape", [like], [f"{out}/shape"]),
            node("Reshape", [f"{out}/values", f"{out}/shape"], [out]),
        ]
        for step in reversed(steps):
            graph.node.insert(place, step)
