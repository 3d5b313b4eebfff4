"""Sound cards made of files. OpenAL reads its settings once, so each is an environment for a new process."""

import os

import numpy as np


def _environment(folder, openal_settings, alsa_settings=""):
    (folder / "alsoft.conf").write_text(openal_settings)
    (folder / "alsa.conf").write_text(alsa_settings)
    return os.environ | {
        "ALSOFT_CONF": str(folder / "alsoft.conf"),
        "ALSOFT_DRIVERS": "wave" if openal_settings else "alsa",
        "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
    }


def no_card(folder):
    return _environment(folder, "")


def speakers_into(folder, file):
    """OpenAL's WAV back end, which plays in real time, and is lost if it cannot write."""
    return _environment(folder, f"sample-type = float32\n[wave]\nfile = {file}\n")


def played(data):
    """The (N, 2) samples in the bytes that such speakers wrote."""
    samples = data.partition(b"data")[2][4:]
    return np.frombuffer(samples[: len(samples) // 8 * 8], "<f4").reshape(-1, 2)


def microphone_hearing(folder, samples):
    """ALSA's file plugin. It hears int16 `samples`, at whatever rate is asked, as fast as they are read."""
    (folder / "heard.raw").write_bytes(np.asarray(samples, "<i2").tobytes())
    source = f'type file slave.pcm {{ type null }} file "/dev/null" infile "{folder / "heard.raw"}"'
    return _environment(folder, "", f"pcm.default {{ type asym capture.pcm {{ {source} }} }}\n")
