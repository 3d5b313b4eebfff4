"""The `catalogue` command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option


def catalogue(
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the sheets go.")],
    site: Annotated[
        str | None,
        Argument(metavar="SITE", help="A site or a stage file, whose own motions are shown too."),
    ] = None,
    model: Annotated[str | None, Option(help="A character, a bundled person or a model's file.")] = None,
    only: Annotated[
        list[str] | None, Option(metavar="SHEET[:NAME,...]", help="Only this sheet; may be repeated.")
    ] = None,
    bml: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Make a strip of this BML; may be repeated.")
    ] = None,
    frames: Annotated[int | None, Option(min=1, max=64, help="Pictures in each strip.")] = None,
    framing: Annotated[str | None, Option(help="body, half, bust, face, mouth, hands, hand or feet.")] = None,
    views: Annotated[str, Option(help="Some of front,quarter,side,left,back.", show_default=False)] = "",
    between: Annotated[
        tuple[float, float] | None,
        Option(metavar="S S", help="The seconds of a strip's first and last picture."),
    ] = None,
    height: Annotated[int | None, Option(min=32, max=1024, help="Of each picture, in pixels.")] = None,
    kind: Annotated[Literal["jpg", "webp", "png"], Option("--format", case_sensitive=False)] = "png",
) -> None:
    """Render contact sheets of gestures, postures, faces and walks."""
    from vrguide.app.catalogue.command import Order, make_catalogue

    sides = views.lower().replace(",", " ").split()
    framing = framing and framing.lower()
    order = Order(out, site, model, only or (), bml or (), frames, framing, sides, between, height, kind)
    written, performed = make_catalogue(order)
    print(*written, sep="\n")
    if not performed:
        raise Exit(1)
