"""Which models a site's questions need, and where their files are."""

import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from vrguide.answering.words import base_language
from vrguide.errors import DeviceError
from vrguide.site.site import Site
from vrguide_devices import hub

WHISPER = "openai/whisper-base"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
INSTALL = "Install the extra with: pip install 'vrguide[questions]'"

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class Model:
    name: str  # on the hub, or a folder's whole path
    files: tuple[str, ...]

    def folder(self) -> Path | None:
        """None if it has yet to be downloaded. Uses no network."""
        if not Path(self.name).is_absolute():
            return hub.cached_folder(self.name, self.files)
        if missing := [file for file in self.files if not (Path(self.name) / file).is_file()]:
            raise DeviceError(
                self.name, f"has no {', '.join(missing)}", "Copy the whole model into that folder."
            )
        return Path(self.name)

    def download(self) -> Path:
        return hub.download_folder(self.name, self.files)


def installed() -> bool:
    return all(map(find_spec, ("faster_whisper", "safetensors", "tokenizers")))


def wanted() -> bool:
    return os.environ.get("VRGUIDE_QUESTIONS", "").casefold() != "keywords"


def speech_model(site: Site) -> Model:
    return Model(_located(site, site.questions.speech_model or WHISPER), (*_FILES, "generation_config.json"))


def sentence_model(site: Site, language: str) -> Model:
    """The English model finds a likeness between any two texts of another language, so it gets none."""
    usual = ENGLISH if base_language(language) == "en" else MULTILINGUAL
    return Model(_located(site, site.questions.sentence_models.get(language) or usual), _FILES)


def reranker(site: Site, language: str) -> Model:
    usual = ENGLISH_RERANKER if base_language(language) == "en" else MULTILINGUAL_RERANKER
    return Model(_located(site, site.questions.rerankers.get(language) or usual), _FILES)


def _located(site: Site, written: str) -> str:
    folder = site.file.parent / os.path.expanduser(written)  # noqa: PTH111 (Path's raises for an unknown user)
    return written if _HUB_NAME.fullmatch(written) and not folder.parent.is_dir() else str(folder.absolute())
