"""Which models a site's questions need, and where their files are."""

import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from vrguide.answering.words import base_language
from vrguide.errors import DeviceError
from vrguide.files import find_file
from vrguide.site.site import Site
from vrguide_devices import hub

WHISPER = "openai/whisper-base"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
IN_BUNDLE = "questions"  # the folder, among what is baked
INSTALL = "Install the extra with: pip install 'vrguide[questions]'"

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class Model:
    name: str  # on the hub, or a folder's whole path
    files: tuple[str, ...]
    fetched: bool = True  # by a visit that finds it missing; a bundle's visit downloads nothing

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
    return _located(site, site.questions.speech_model or WHISPER, (*_FILES, "generation_config.json"))


def sentence_model(site: Site, language: str) -> Model:
    """The English model finds a likeness between any two texts of another language, so it gets none."""
    usual = ENGLISH if base_language(language) == "en" else MULTILINGUAL
    return _located(site, site.questions.sentence_models.get(language) or usual, _FILES)


def reranker(site: Site, language: str) -> Model:
    usual = ENGLISH_RERANKER if base_language(language) == "en" else MULTILINGUAL_RERANKER
    return _located(site, site.questions.rerankers.get(language) or usual, _FILES)


def _located(site: Site, written: str, files: tuple[str, ...]) -> Model:
    folder = find_file(site.file.parent, written)  # reading the site has made sure that it is inside
    if not _HUB_NAME.fullmatch(written) or folder.parent.is_dir():
        return Model(str(folder.absolute()), files)
    if site.baked.folder and (brought := site.baked.folder / IN_BUNDLE / written).is_dir():
        return Model(str(brought), files)
    return Model(written, files, fetched=not site.in_bundle)
