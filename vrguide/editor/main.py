"""Opens the editor's window, and draws it whenever something has happened."""

import time
from contextlib import ExitStack, closing

from imgui_bundle import imgui

from vrguide.authoring.draft.draft import Draft
from vrguide.editor import adding, landmarks, style
from vrguide.editor.bench import Bench
from vrguide.editor.panels import Panels
from vrguide.editor.scene import Scene
from vrguide.editor.shell import Shell
from vrguide.editor.things import Thing
from vrguide.render.gl import Objects
from vrguide_devices.tool_window import ToolWindow

_SIZE = (1440, 900)  # or as much of it as the screen has
_SETTLING_FRAMES = 2  # ImGui shows the effect of an event a frame or two later
_IDLE, _EXPECTANT = 0.5, 0.1  # seconds between frames when nothing happens, and when something soon may
_ATTENTIVE = 1.0  # seconds after an event in which a tooltip may fall due


def edit(draft: Draft, notice: str = "") -> None:
    bench = Bench(draft)
    bench.look_at(Thing("visitor"))  # it loads the model, which may show its progress in the terminal
    bench.say(notice)
    with ExitStack() as resources:
        window = resources.enter_context(ToolWindow(_title(bench), _SIZE))
        style.install(window.scale)
        scene = Scene(bench, resources.enter_context(Objects()))
        panels = resources.enter_context(closing(Panels(bench)))
        try:
            _loop(window, bench, scene, panels)
        except BaseException:
            draft.poll()  # the recovery file is brought up to date
            raise
    draft.close()


def _loop(window: ToolWindow, bench: Bench, scene: Scene, panels: Panels) -> None:
    shell, due, stirred = Shell(bench, scene, panels), 0, 0.0
    while not bench.closing:
        working = scene.unsettled or bench.world.grounds.busy or bench.world.ways.busy
        patience = _EXPECTANT if working or time.monotonic() - stirred < _ATTENTIVE else _IDLE
        eager = (due > 0 or bench.woken or panels.run.active) and not window.minimised
        if window.wait(0 if eager else patience):
            due, stirred = _SETTLING_FRAMES + 1, time.monotonic()
        due, bench.woken = max(due - 1, 0), False
        if window.asked_to_close():
            shell.ask_to_close()
        while window.dropped:
            adding.add_file(bench, window.dropped.popleft())
        if not window.minimised:
            window.begin_frame()
            shell.draw()
            window.end_frame()
            window.retitle(_title(bench))
            landmarks.publish(lambda: _state(bench, scene, panels))


def _title(bench: Bench) -> str:
    return f"{'*' * bench.draft.dirty}{bench.site.name} - vrguide editor"


def _state(bench: Bench, scene: Scene, panels: Panels) -> dict[str, object]:
    return {
        "frame": imgui.get_frame_count(),
        "selected": bench.selected.name,
        "points": {thing.name: handle.position for thing, handle in bench.handles.items()},
        "camera": bench.camera.position,
        "cursor": bench.cursor,
        "dragging": bench.held is not None,
        "typing": imgui.get_io().want_text_input,
        "dirty": bench.draft.dirty,
        "undo": bench.draft.undo_label,
        "message": bench.message.text,
        "running": "tour" if panels.run.touring else "stage" if panels.run.active else None,
        "log": [
            str(entry) for entry in panels.run.log.entries({"block", "warning", "news", "progress"})[-40:]
        ],
        "drawings": scene.drawings,
        "settled": not scene.unsettled,
    }
