"""Each command's arguments and output. Its work is imported late, so that `--help` is instant."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option, Typer

from vrguide import __version__
from vrguide.cli import (
    annotate,
    ask,
    bundle,
    calibrate,
    catalogue,
    checking,
    counts,
    doctor,
    edit,
    making,
    options,
    photos,
    realizer,
    recordings,
    sensors,
    story,
    unanswered,
)
from vrguide.cli.results import conclude

application = Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"vrguide {__version__}")
        raise Exit


@application.callback()
def _overview(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A museum tour led by a virtual guide. With no command, it runs the tour."""


@application.command()
def run(
    site: options.Site = None,
    mode: Annotated[
        Literal["auto", "vr", "ar", "desktop"],
        Option(case_sensitive=False, help="auto takes a headset, else a window, else records a preview."),
    ] = "auto",
    language: options.Language = None,
    tour: options.Tour = None,
    seconds: options.Seconds = None,
    full_screen: Annotated[bool, Option("--full-screen", help="Fill the screen from the start.")] = False,
    detail: options.Detail = None,
    trace: options.Trace = None,
    stats: options.Stats = None,
    period: options.Period = None,
    camera: Annotated[
        str | None, Option(metavar="INDEX|FILE|URL", help="On site; the first by default.")
    ] = None,
    gps: Annotated[str | None, Option(metavar="PORT", help="On site; searched for by default.")] = None,
    compass: Annotated[str | None, Option(metavar="PORT", help="On site; searched for by default.")] = None,
    headset: Annotated[bool, Option("--headset", help="On site: in a headset, not on a tablet.")] = False,
    walk: options.Walk = None,
    simulate: options.Simulate = False,
    record_walk: Annotated[
        Path | None, Option(metavar="FOLDER", help="On site: keep video and sensors here.")
    ] = None,
    listen: options.Listen = None,
    token_file: options.TokenFile = None,
    vhmsg: options.Vhmsg = None,
    scope: options.Scope = None,
    station: options.Station = None,
    kiosk: Annotated[
        bool, Option("--kiosk", help="Run all day: welcome each visitor, and restart after a crash.")
    ] = False,
) -> None:
    """Take the tour: in a headset, in a window or on site."""
    from vrguide.app.control.remote import choose_remote
    from vrguide.app.settling import collect_seldom, keep_imports

    collect_seldom()
    remote = choose_remote(listen, token_file, vhmsg, scope, station)

    from vrguide.app import live, loading, outputs, unattended
    from vrguide.app.onsite.sources import Sources

    keep_imports()
    outputs.check_writable(trace, stats)
    sources = Sources(camera, gps, compass, walk, simulate, record_walk, headset).for_mode(mode)
    programme = loading.choose(site, language, tour, period, on_site=sources is not None)
    session = live.Session(
        programme, "ar" if sources else mode, seconds, full_screen, detail, trace, stats, sources, remote
    )
    if kiosk:
        raise Exit(unattended.run(session))
    if preview := live.visit(session):
        print(preview)


@application.command()
def record(
    out: Annotated[Path, Option(help="A .mp4, .wav or .png file.", show_default=False)],
    site: options.Site = None,
    visitor: options.Visitor = "follows",
    start: options.Start = 0.0,
    seconds: options.Seconds = None,
    size: options.Size = "1280x720",
    stereo: Annotated[bool, Option("--stereo", help="Both eyes' views, side by side.")] = False,
    fps: Annotated[int, Option(min=1, help="Pictures a second; it must divide 60.")] = 30,
    detail: options.Detail = None,
    language: options.Language = None,
    tour: options.Tour = None,
    seed: options.Seed = 0,
    trace: options.Trace = None,
    period: options.Period = None,
    walk: options.Walk = None,
    simulate: options.Simulate = False,
) -> None:
    """Render a visit to a video, a sound file or a picture."""
    from vrguide.app import loading, outputs, record, simulation, studio
    from vrguide.app.onsite.sources import Sources

    take = studio.Take(out, start, options.picture_size(size), stereo, fps, detail)
    outputs.check_writable(trace)
    sources = Sources(walk=walk, simulate=simulate).for_mode("auto")
    programme = loading.choose(site, language, tour, period, on_site=sources is not None)
    record.record(
        simulation.Simulation(programme, visitor, seed, trace=trace, sources=sources), take, seconds
    )
    print(out)


application.command()(checking.rehearse)
application.command()(making.new)
application.command()(making.update)
application.command()(realizer.perform)
application.command()(realizer.serve)
application.command()(checking.check)


@application.command()
def view(
    model: Annotated[str, Argument(help="A .glb, .gltf, .vrm or person's .toml, or such as builtin:king.")],
    out: Annotated[Path | None, Option(help="Save a .png picture instead of opening a window.")] = None,
    size: options.Size = "1280x720",
    as_json: options.Json = False,
) -> None:
    """Show a glTF or VRM model, and how its bones and face would be driven."""
    from vrguide.app import console, models, outputs, rig_report, view

    pixels = options.picture_size(size)
    outputs.check_writable(out)
    loaded = models.load_model(model, Path(), "MODEL")
    if out:
        view.save_picture(loaded, out, pixels)
    if as_json:
        print(json.dumps(view.describe(loaded) | rig_report.as_fields(loaded, model)))
        return
    for line in rig_report.as_lines(loaded, model):
        console.announce(line)
    if out:
        print(out)
    else:
        view.show(loaded, Path(model).name)


@application.command()
def say(
    text: Annotated[str | None, Argument(help="What to say, or what the recording says.")] = None,
    language: Annotated[str, Option(help="A language code, such as en or nb.")] = "en",
    recording: Annotated[Path | None, Option(help="Find the words in this sound file.")] = None,
    site: Annotated[str | None, Option(help="Use this site's voices and pronunciations.")] = None,
    character: Annotated[str, Option(help="Whose voice to use.")] = "guide",
    voice: Annotated[str | None, Option(help="A Piper voice's name or file, or espeak.")] = None,
    out: Annotated[Path | None, Option(help="Save the sound to this .wav file.")] = None,
    as_json: options.Json = False,
) -> None:
    """Speak a text or align it to a recording, and show when each word is spoken."""
    from vrguide.app import console, say

    if text is None and recording is None:
        raise BadParameter("Give a TEXT to say, or a --recording.")
    aloud = not (out or as_json or recording)
    speaker = say.speaker_at(site, character, language, voice)
    result = say.say(
        text or "", language, out, console.announce, aloud=aloud, recording=recording, speaker=speaker
    )
    for problem in result.get("problems", []) if as_json else []:
        console.announce(f"{problem['severity']}: {problem['where']}: {problem['message']}")
    conclude(
        result,
        [f"{word['start']:6.2f} {word['end']:6.2f}  {word['text']}" for word in result["words"]],
        as_json,
    )


application.command()(edit.edit)
application.command()(ask.ask)
application.command()(annotate.annotate)
application.command()(story.story)
application.command()(recordings.recordings)
application.command()(bundle.bundle)
application.command()(counts.counts)
application.command()(unanswered.unanswered)
application.command()(doctor.doctor)
application.command()(sensors.sensors)
application.command()(calibrate.markers)
application.add_typer(calibrate.group)
application.command()(photos.photos)
application.command()(catalogue.catalogue)

COMMANDS = (
    *(command.callback.__name__ for command in application.registered_commands if command.callback),
    "calibrate",
)
