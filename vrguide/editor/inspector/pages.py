"""A page of settings for each kind of thing."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import adding, changing
from vrguide.editor.dragging import resized
from vrguide.editor.inspector.form import Form, buttons
from vrguide.editor.menus import OBJECTS, PEOPLE, SOUNDS
from vrguide.editor.style import WARN, heading, hint
from vrguide.editor.things import POINTS
from vrguide.site.site import GUIDE, LEAST_INNER

_USUAL_FOG = 60.0  # metres


def _site(form: Form) -> None:
    changed, name = imgui.input_text(form.row("Name"), form.bench.site.name)
    if changed:
        form.write("name", name, "Name")
    form.done("Name", "Shown in the title bar and spoken in the welcome.")
    heading("To add a stop")
    hint("1. Right-click the thing that the guide is to tell of, and choose Feature.")
    hint("2. Type its title and its story.")
    hint("3. Drag the green point to where visitors should stand, and the blue one to where he should.")
    hint("4. Press F5 to try it.")


def _sky(form: Form) -> None:
    sky = form.bench.site.sky
    east, up, south = sky.sun
    bearing, height = (
        math.degrees(math.atan2(east, -south)) % 360,
        math.degrees(math.atan2(up, math.hypot(east, south))),
    )
    new_bearing = form.slider(
        "Sun from", bearing, (0, 359), "%.0f°", "Its compass bearing: 90 is east and 180 south."
    )
    new_height = form.slider("Sun height", height, (3, 89), "%.0f°", "Above the horizon.")
    if new_bearing is not None or new_height is not None:
        turn, rise = (
            math.radians(bearing if new_bearing is None else new_bearing),
            math.radians(new_height or height),
        )
        form.write(
            "sun", (math.sin(turn) * math.cos(rise), math.sin(rise), -math.cos(turn) * math.cos(rise)), "Sun"
        )
    form.number("Clouds", "clouds", sky.clouds, (0, 1), "%.2f", "The share of the sky that they cover.")
    form.number(
        "Haze", "haze_distance", sky.haze_distance, (100, 50000), "%.0f m", "How far off things turn pale."
    )
    changed, foggy = imgui.checkbox("Fog", sky.fog_distance > 0)
    if changed:
        form.write("fog_distance", _USUAL_FOG if foggy else None, "Fog")
    form.done("Fog")
    if sky.fog_distance:
        form.number("Visibility", "fog_distance", sky.fog_distance, (5, 2000), "%.0f m", "How far one sees.")
        form.colour("Colour", "fog_colour", sky.fog_colour)


def _feature(form: Form) -> None:
    bench, name = form.bench, form.thing.owner
    if bench.site.features[name].unplaced:
        hint("Its place is only a guess. Right-click the real thing, and choose its title.", WARN)
    form.cell("title")
    if imgui.is_item_deactivated_after_edit():
        changing.name_after_title(bench, form.thing)
        bench.wanted_field = (
            None if imgui.is_any_mouse_down() or imgui.is_key_down(imgui.Key.escape) else "text"
        )
        if bench.feature != name:
            return
    form.cell("text", lines=4)
    labels = f"{icons.ICON_FA_CROSSHAIRS}  Move to the cursor", f"{icons.ICON_FA_SCROLL}  Script"
    meanings = (
        "The cursor marks the thing. Where she and the guide stand is proposed anew.",
        "Give it a scene.",
    )
    match buttons(labels, meanings):
        case 0:
            adding.move_feature(bench, name)
        case 1:
            bench.wanted_tab = "Script"


def _point(form: Form) -> None:
    handle = form.bench.handles[form.thing]
    if radii := handle.radii:
        inner = form.slider(
            "Starts in", radii[0], (LEAST_INNER, 50), "%.1f m", "The green cylinder's radius."
        )
        outer = form.slider("Stops at", radii[1], (LEAST_INNER, 50), "%.1f m", "The red cylinder's radius.")
        if radius := inner or outer:
            form.put(replace(handle, radii=resized(radii, "inner" if inner else "outer", radius)), "radii")


def _character(form: Form) -> None:
    character = form.bench.site.characters[form.thing.owner]
    form.cell("title")
    model = character.fitting.model if character.fitting else character.model
    form.choice("Looks", "model", model, _with_own(form, adding.MODEL_FILES, PEOPLE))
    form.number("Liveliness", "idle", character.idle, (0, 1), "%.2f", "How much he sways and looks about.")
    if form.thing.owner != GUIDE:
        form.flag("Offstage", "offstage", character.offstage, "He is not there until a script brings him on.")


def _object(form: Form) -> None:
    each = form.bench.site.objects[form.thing.owner]
    form.choice("Model", "model", each.model, _with_own(form, adding.MODEL_FILES, OBJECTS))
    imgui.begin_disabled(each.movable)
    form.flag(
        "Solid", "solid", each.solid and not each.movable, "Nobody walks through it. A movable one never is."
    )
    imgui.end_disabled()
    imgui.same_line()
    form.flag(
        "Selectable", "selectable", each.selectable, "A visitor can point at it, and the guide tells of it."
    )
    imgui.same_line()
    form.flag("Movable", "movable", each.movable, "Characters can pick it up and put it down.")
    if each.selectable:
        form.cell("title")
        form.cell("text", lines=3)


def _light(form: Form) -> None:
    light = form.bench.site.lights[form.thing.owner]
    form.colour("Colour", "colour", light.colour)
    form.number(
        "Strength",
        "intensity",
        light.intensity,
        (0.1, 200),
        "%.1f",
        "At 6 it is as bright as the sun 1.4 m away.",
    )
    form.number("Reach", "reach", light.reach, (0.5, 100), "%.1f m", "Beyond this it gives no light.")
    form.number("Flicker", "flicker", light.flicker, (0, 1), "%.2f", "As a flame does. It shows in a run.")


def _sound(form: Form) -> None:
    bench, keys = form.bench, form.thing.keys
    sound = bench.site.soundings.sounds[form.thing.owner]
    if source := form.pick("Sound", sound.sources[0], _with_own(form, adding.SOUND_FILES, SOUNDS)):
        with bench.editing(f"Change {form.thing.name}"):
            cleared = {"loop": None, "every": None, "takes": None}
            for key, value in {**cleared, "source": source, **adding.repeating(source)}.items():
                bench.draft.set((*keys, key), value)
    form.number("Volume", "volume_db", sound.volume_db, (-40, 12), "%+.0f dB")
    if sound.positions:
        shown = "%.1f m" if sound.radius else "its own"
        form.number(
            "Radius", "radius", sound.radius or 0.1, (0.1, 100), shown, "Within this it is at its loudest."
        )
    else:
        hint("It has no position, and is heard all round.")


def _keep_out(form: Form) -> None:
    area = next(area for area in form.bench.site.keep_outs if area.id == form.thing.owner)
    meaning = "On site, a visitor this near is warned. 0 for never."
    form.number("Warn within", "warn_within", area.warn_within, (0, 20), "%.1f m", meaning)
    _outline(form)


def _outline(form: Form) -> None:
    hint("Drag a corner to move it, or a + to make a new one.")


def _with_own(form: Form, suffixes: tuple[str, ...], bundled: list[str]) -> Iterator[str]:
    yield from adding.own_files(form.bench, suffixes)
    yield from bundled


PAGES: dict[str, Callable[[Form], None]] = {
    "site": _site,
    "sky": _sky,
    "feature": _feature,
    "character": _character,
    "object": _object,
    "light": _light,
    "sound": _sound,
    "keep_out": _keep_out,
    "corner": _keep_out,
    "boundary": _outline,
    "edge": _outline,
    **dict.fromkeys(POINTS, _point),
}
