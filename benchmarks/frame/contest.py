"""Crowds of 5, 20 and 100 against the clock, and against Panda3D and Godot on the same models."""

import cProfile
import pstats
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.frame import crowd, peer_files, peers
from benchmarks.frame.budget import against_budget
from benchmarks.frame.extras import find_extras
from benchmarks.frame.wearing import FRAME_MS, without_rasteriser
from benchmarks.result import Result
from vrguide.app.console import announce
from vrguide.app.loading import Premises, choose
from vrguide.render.work import Work
from vrguide_devices.speech.service import SpeechService

OUTPUT = Path(__file__).parents[2] / "build" / "bench"
_MODELS = OUTPUT / "models"
_ROUNDS = 3  # in turn with the peers, since a shared machine's speed drifts by half within minutes
_SHARES_OF_A_FRAME = {5: 1 / 3, 20: 1 / 2, 100: 1.0}
_TIMES_A_PEER = {(5, "Panda3D"): 0.5, (20, "Panda3D"): 0.2, (20, "Godot"): 2.0}
_PEERS = {"Panda3D": peers.run_panda, "Godot": peers.run_godot}
_COMPARED, _PICTURED, _HALF = (5, 20), 20, 50
_SECONDS = 8.0  # two walks and two sentences each
_MOST_STEEPENING = 1.25  # linear, within the noise
_LEAST_COVERED = 0.01  # of a picture, by people
_LEAST_BUSY = 0.85  # some are between two blocks, or wait for another to pass

Run = Mapping[str, Any]


def measure() -> Iterator[Result]:
    programme = choose(None, "en", None)
    premises = programme.load()
    scenes = _stage_peers(premises)
    _photograph_own()
    without_rasteriser()
    rounds: list[dict[str, dict[int, Run]]] = []
    for _ in range(_ROUNDS):
        own: dict[int, Run] = {
            n: crowd.run(programme, premises, n, _SECONDS) for n in (_HALF, 100, *_COMPARED)
        }
        rounds.append({"vrguide": own, **_run_peers(scenes)})
    theirs = {
        name: {n: _middle([each[name][n] for each in rounds]) for n in runs}
        for name, runs in rounds[0].items()
    }
    ours = theirs.pop("vrguide")
    for count, share in _SHARES_OF_A_FRAME.items():
        cost = ours[count]["mean_ms"]
        results = [
            Result(f"{count} characters: CPU ms of a frame", cost, share * FRAME_MS, _account(ours[count]))
        ]
        for (compared, peer), most in _TIMES_A_PEER.items():
            if compared == count:
                other = theirs[peer][count]
                work = f"{count} characters: over {peer}'s {other['mean_ms']:.2f} ms"
                results.append(Result(work, cost / other["mean_ms"], most, (_rounds(other),)))
        yield from results
        if not all(result.met for result in results):
            profile = cProfile.Profile()
            crowd.run(programme, premises, count, _SECONDS / 4, profile)
            _save(profile, OUTPUT / f"profile-{count}.txt")
    yield _linearity(ours)
    yield from against_budget("100 characters", Work(**ours[100]["work"]))
    yield from _proofs(ours, theirs)


def _stage_peers(premises: Premises) -> list[dict[str, Any]]:
    """Writes their models and takes their pictures. Gives a scene for each of the crowds compared."""
    with SpeechService(announce) as speech:
        peer_files.write_models(premises, speech, _MODELS)
    scenes = {count: peer_files.scene(find_extras(premises.venue.ground, count)) for count in _COMPARED}
    for name, run in _PEERS.items():
        peopled = scenes[_PICTURED] | {"picture": str(_picture(name))}
        empty = peopled | {"people": [], "picture": str(crowd.without_people(_picture(name)))}
        run(_MODELS, [empty, peopled], drawn=True)
    return list(scenes.values())


def _run_peers(scenes: list[dict[str, Any]]) -> dict[str, dict[int, Run]]:
    return {
        name: dict(zip(_COMPARED, run(_MODELS, scenes, drawn=False), strict=True))
        for name, run in _PEERS.items()
    }


def _middle(runs: list[Run]) -> Run:
    ordered = sorted(runs, key=lambda run: run["mean_ms"])
    return {**ordered[len(ordered) // 2], "rounds": [run["mean_ms"] for run in ordered]}


def _photograph_own() -> None:
    command = [sys.executable, "-m", crowd.__name__, str(_PICTURED), "--picture", str(_picture("vrguide"))]
    subprocess.run(command, env=peers.environment(drawn=True), check=True)


def _account(run: Run) -> tuple[str, ...]:
    stages = run["stages_ms"]
    whole = ", ".join(f"{name} {ms:.2f}" for name, ms in stages.items() if not name.startswith("-"))
    parts = ", ".join(f"{name[2:]} {ms:.2f}" for name, ms in stages.items() if name.startswith("-"))
    spread = f"{_rounds(run)}; 99th percentile {run['p99_ms']:.2f}"
    return f"{whole}; of the visit: {parts}", spread, *run["warnings"]


def _rounds(run: Run) -> str:
    return "the median of " + ", ".join(f"{ms:.2f}" for ms in run["rounds"])


def _save(profile: cProfile.Profile, file: Path) -> None:
    with file.open("w") as stream:
        for order in ("cumulative", "tottime"):
            pstats.Stats(profile, stream=stream).strip_dirs().sort_stats(order).print_stats(60)
    announce(f"A target was missed. Its profile is in {file}.")


def _linearity(ours: Mapping[int, Run]) -> Result:
    few, half, all_ = (ours[count]["mean_ms"] for count in (5, _HALF, 100))
    early, late = (half - few) / (_HALF - 5), (all_ - half) / (100 - _HALF)
    work = f"Cost of one more character: from {_HALF} to 100, over that from 5 to {_HALF}"
    return Result(work, late / early, _MOST_STEEPENING, (f"{late:.3f} and {early:.3f} ms",))


def _proofs(ours: Mapping[int, Run], theirs: Mapping[str, Mapping[int, Run]]) -> Iterator[Result]:
    busy = min(run[doing] / count for count, run in ours.items() for doing in ("walking", "talking"))
    yield Result("Proof: least share of a crowd that walks, or talks", busy, _LEAST_BUSY, at_least=True)
    loudest = min(run["loudest"] for run in ours.values())
    yield Result("Proof: peak of the mixed sound", loudest, 0.05, at_least=True)
    for name, runs in {"vrguide": ours, **theirs}.items():
        moving = min(run["moving"] / count for count, run in runs.items())
        yield Result(f"Proof: share of {name}'s characters whose pose changes", moving, 1.0, at_least=True)
        picture = _picture(name)
        work = f"Proof: share of {name}'s picture that they change"
        yield Result(work, _covered(picture), _LEAST_COVERED, (str(picture),), at_least=True)


def _picture(engine: str) -> Path:
    return OUTPUT / f"{engine.lower()}.png"


def _covered(picture: Path) -> float:
    images = []
    for file in (picture, crowd.without_people(picture)):
        with Image.open(file) as image:
            images.append(image.convert("RGB"))  # Panda3D's alpha is not meant to be shown
        images[-1].save(file)
    peopled, empty = (np.asarray(image, dtype=int) for image in images)
    return float((np.abs(peopled - empty).max(axis=2) > 16).mean())
