"""Models from the Hugging Face hub. One that is in the hub's cache is never asked for again."""

import threading
from collections.abc import Sequence
from pathlib import Path

from vrguide.errors import DeviceError

_PATIENCE = 8.0  # seconds for the hub to answer at all; the download itself may take longer


def cached_folder(repository: str, files: Sequence[str]) -> Path | None:
    """None unless every file is there. Uses no network."""
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(repository, file) for file in files]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def download_folder(repository: str, files: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        probe(repository, files[0])
        paths = [hf_hub_download(repository, file) for file in files]
    except Exception as error:  # the client's errors have no common base
        place = f"model {repository}"
        if refused(error):
            raise DeviceError(
                place, "not offered by the hub", "Check the name, or give its folder."
            ) from error
        raise DeviceError(
            place, "cannot be downloaded", "Run once with a network, or give its folder."
        ) from error
    return Path(paths[0]).parent


def probe(repository: str, file: str) -> None:
    """Raises the client's error or TimeoutError, soon, unless the hub offers the file.

    The hub's client would retry for half a minute, and no time-out of its own covers a stalled name look-up.
    """
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    outcome: list[Exception | None] = []

    def ask() -> None:
        try:
            get_hf_file_metadata(hf_hub_url(repository, file), timeout=_PATIENCE)
            outcome.append(None)
        except Exception as error:  # the client's errors have no common base
            outcome.append(error)

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_PATIENCE)
    if error := outcome[0] if outcome else TimeoutError():
        raise error


def refused(error: BaseException | None) -> bool:
    """The hub answered, and said no. Its client may wrap that in what reads like a network fault."""
    causes = (error, error and error.__cause__)
    return any(
        getattr(getattr(each, "response", None), "status_code", 0) in (401, 403, 404) for each in causes
    )
