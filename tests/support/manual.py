"""The examples in the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def exchanges(transcript):
    """Each thing typed, with a pattern for each line of its answer. None stands for any number of lines."""
    for typed, answer in re.findall(r"((?:^» .*\n)*)((?:^[^»].*\n)+)", transcript, re.M):
        lines = [None if line == "…" else re.escape(line).replace("…", ".*") for line in answer.splitlines()]
        yield typed.replace("» ", ""), lines
