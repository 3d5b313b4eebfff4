"""The commands, each with its place in a menu and its keys."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from imgui_bundle import imgui, imgui_ctx

from vrguide.editor import adding, changing, landmarks
from vrguide.editor.bench import Bench
from vrguide.editor.legend import LOOKS
from vrguide.editor.things import POINTS, Kind, Thing
from vrguide.foley.library import RECIPES
from vrguide.site.site import BUILTIN
from vrguide_scenes.people.cast import CAST
from vrguide_scenes.things.tools import THINGS

ADD_HERE = "add here"
PEOPLE = [BUILTIN + name for name in CAST]
OBJECTS = [BUILTIN + name for name in THINGS]
SOUNDS = [BUILTIN + name for name in RECIPES if not name.startswith("step_")]
LAYERS = {
    "names": ("Names", "The features' titles."),
    "zones": ("Zones", "Where each story starts (green) and stops (red)."),
    "route": ("Route", "The way that the guide leads on the chosen tour."),
    "ground": ("Walkable ground", "All that a visitor can reach from her start, in blue."),
    "person": (
        "Person for scale",
        "Stands the guide at the cursor. If he looks wrong, so is the scan's unit.",
    ),
    "evidence": ("Evidence", "Colours the model as found, recorded or conjecture, as a visitor can."),
}
_MODIFIERS = {"Ctrl": imgui.Key.mod_ctrl, "Shift": imgui.Key.mod_shift}


@dataclass(frozen=True, slots=True)
class Command:
    label: str
    act: Callable[[], object]
    keys: Sequence[str] = ()  # such as "Ctrl+S"; the first is shown
    enabled: bool = True
    ticked: bool = False
    while_typing: bool = False

    def item(self) -> None:
        if imgui.menu_item(self.label, next(iter(self.keys), ""), self.ticked, self.enabled)[0]:
            self.act()
        landmarks.mark(f"menu {self.label.rpartition('  ')[2]}")

    def heed_keys(self) -> None:
        heard = self.enabled and (self.while_typing or not imgui.get_io().want_text_input)
        if heard and any(imgui.is_key_chord_pressed(_chord(keys)) for keys in self.keys):
            self.act()


def _chord(keys: str) -> int:
    *modifiers, key = keys.split("+")
    code: imgui.Key = getattr(imgui.Key, f"_{key}" if key.isdigit() else key.lower())
    return code.value + sum(_MODIFIERS[each].value for each in modifiers)


def edit_commands(bench: Bench) -> list[Command]:
    draft, thing = bench.draft, bench.selected
    undo, redo = draft.undo_label, draft.redo_label
    return [
        Command(f"Undo {undo or ''}###undo", bench.undo, ["Ctrl+Z"], bool(undo)),
        Command(f"Redo {redo or ''}###redo", bench.redo, ["Ctrl+Y", "Ctrl+Shift+Z"], bool(redo)),
        Command(
            "Duplicate", partial(changing.duplicate, bench, thing), ["Ctrl+D"], thing.kind in changing.COPIED
        ),
        Command("Remove", partial(changing.remove, bench, thing), ["Delete"], thing.kind != "site"),
    ]


def add_commands(bench: Bench) -> list[Command]:
    return [Command(_named("feature"), partial(adding.add_feature, bench), ["Ctrl+N", "Insert"])]


def view_commands(bench: Bench) -> list[Command]:
    def toggle(name: str) -> None:
        setattr(bench.layers, name, not getattr(bench.layers, name))

    def show_period(name: str) -> None:
        bench.world.period = name

    keys, periods = {"ground": ["G"], "route": ["R"], "person": ["P"]}, bench.site.periods
    shown = bench.world.period_of(bench.site)
    return [
        Command("Go to the selection", partial(bench.look_at, bench.selected), ["F"]),
        Command("Go to the visitor's start", partial(bench.look_at, Thing("visitor")), ["Home"]),
        Command("See the whole site", bench.look_over, ["O"]),
        *(
            Command(label, partial(toggle, name), keys.get(name, ()), ticked=getattr(bench.layers, name))
            for name, (label, _) in LAYERS.items()
        ),
        *(
            Command(
                f"Period: {bench.site.title(name, bench.language)}",
                partial(show_period, name),
                ticked=name == shown,
            )
            for name in (periods if len(periods) > 1 else ())
        ),
    ]


def add_items(bench: Bench) -> None:
    for command in add_commands(bench):
        command.item()
    if feature := bench.feature:
        imgui.separator_text(f"To {feature}")
        for kind in POINTS:
            Command(_named(kind), partial(adding.add_point, bench, feature, kind)).item()
    imgui.separator()
    models, sounds = (
        partial(adding.own_files, bench, kinds) for kinds in (adding.MODEL_FILES, adding.SOUND_FILES)
    )
    _choices("character", lambda: PEOPLE, partial(adding.add_character, bench))
    _choices("object", lambda: [*models(), *OBJECTS], partial(adding.add_object, bench), "a .glb file")
    Command(_named("light"), partial(adding.add_light, bench)).item()
    _choices("sound", lambda: [*sounds(), *SOUNDS], partial(adding.add_sound, bench), "a sound file")
    Command(_named("keep_out"), partial(adding.add_keep_out, bench)).item()


def add_here(bench: Bench) -> None:
    if imgui.begin_popup(ADD_HERE):
        _place_items(bench)
        imgui.text_disabled("Add here")
        add_items(bench)
        imgui.end_popup()


def _place_items(bench: Bench) -> None:
    """So that the rows of a spreadsheet are placed by going round and saying what each thing is."""
    unplaced = [name for name, feature in bench.site.features.items() if feature.unplaced]
    if unplaced:
        imgui.text_disabled("Place here")
        for name in unplaced:
            with imgui_ctx.push_id(name):
                label = f"{LOOKS['feature'].icon}  {bench.site.title(name, bench.language)}"
                Command(label, partial(adding.move_feature, bench, name)).item()
        imgui.separator()


def shown_as(source: str) -> str:
    return source.removeprefix(BUILTIN).capitalize() if source.startswith(BUILTIN) else source


def _named(kind: Kind) -> str:
    return f"{LOOKS[kind].icon}  {LOOKS[kind].name}"


def _choices(
    kind: Kind, listed: Callable[[], Iterable[str]], add: Callable[[str], None], own: str = ""
) -> None:
    unfolded = imgui.begin_menu(_named(kind))
    landmarks.mark(f"menu {LOOKS[kind].name}")
    if unfolded:
        for source in listed():
            Command(shown_as(source), partial(add, source)).item()
        if own:
            imgui.separator()
            imgui.text_disabled(f"Or drop {own} on the window.")
        imgui.end_menu()
