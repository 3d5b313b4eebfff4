"""How a site writes its ids, its language codes and the columns that go by language."""

import re

ID = re.compile(r"\w[\w-]*")
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


def language_code(written: str) -> str:
    return written.strip().casefold().replace("_", "-")


def column(kind: str, language: str) -> str:
    return f"{kind}_{language.replace('-', '_')}"
