"""The `edit` command."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument

from vrguide.errors import DeviceError


def edit(site: Annotated[str, Argument(metavar="SITE", help="A site's folder.")]) -> None:
    """Open a site in the editor."""
    if find_spec("imgui_bundle") is None:
        remedy = 'Start vrguide with scripts/start, or run: pip install "vrguide[editor]"'
        raise DeviceError("edit", "the editor's libraries are not installed", remedy)
    from vrguide.app.loading import refuse_bundle, site_path
    from vrguide.authoring.draft.draft import Draft
    from vrguide_devices.window import require_display

    draft = Draft(path := site_path(site))
    refuse_bundle(draft.site, site)
    require_display()
    from vrguide.editor import main

    own = path == Path(site)
    main.edit(
        draft,
        ""
        if own
        else f"This site comes with vrguide. To keep changes past an upgrade, edit a copy of {path}",
    )
