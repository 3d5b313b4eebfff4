"""The check of the models that recognise questions and find their answers. Nothing is downloaded."""

from collections.abc import Iterator

from vrguide.app.doctor.findings import Finding, Request
from vrguide.app.loading import find_site
from vrguide.errors import UserError
from vrguide_devices.questions import models, reference

_KEYWORDS = "questions go by keywords, and cannot be spoken"


def questions(request: Request) -> Iterator[Finding]:
    if not models.wanted():
        yield Finding("ok", f"{_KEYWORDS}, as was chosen")
        return
    if not models.installed():
        yield Finding("warning", _KEYWORDS, models.INSTALL)
        return
    site, _ = find_site(request.site)
    fetch = f"With a network, run `vrguide ask {f'{request.site} ' if request.site else ''}--fetch` once."
    for model, load, job in reference.needs(site):
        try:
            if (folder := model.folder()) is None:
                yield Finding("warning", f"{model.name}, which {job}, is not downloaded", fetch)
            else:
                reference.loaded(model, folder, load)
                yield Finding("ok", f"{model.name} {job}, with no network")
        except UserError as error:
            yield Finding("warning", f"{error.place}: {error.cause}", error.remedy)
