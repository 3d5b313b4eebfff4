"""Pictures and binaural sound of a replayed visit, into a .mp4, .wav or .png file."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from vrguide.app.loading import Premises
from vrguide.app.outputs import check_writable, writing
from vrguide.cache import replacing
from vrguide.errors import InputError
from vrguide.frame import Frame, View, field_of_view
from vrguide.space import Pose
from vrguide.visit.visit import TICKS_PER_SECOND
from vrguide_devices.audio.outputs import Loopback
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.video import VideoFile, WaveFile

if TYPE_CHECKING:
    from vrguide.render.renderer import Renderer

_EYE_DISTANCE = 0.063


@dataclass(frozen=True, slots=True)
class Take:
    """What to record."""

    file: Path
    start: float = 0.0
    size: tuple[int, int] = (1280, 720)  # of the whole picture
    stereo: bool = False  # the left eye's view beside the right's
    fps: int = 30
    detail: str | None = None  # None: what suits the machine

    def __post_init__(self) -> None:
        if self.kind not in (".mp4", ".wav", ".png"):
            raise InputError(
                self.file, "this kind of file cannot be recorded", "End its name in .mp4, .wav or .png."
            )
        if TICKS_PER_SECOND % self.fps:
            raise InputError(
                "--fps", f"{self.fps} does not divide {TICKS_PER_SECOND}", "Use 10, 15, 20, 30 or 60."
            )
        check_writable(self.file)

    @property
    def kind(self) -> str:
        return self.file.suffix.lower()

    @property
    def first_tick(self) -> int:
        return round(self.start * TICKS_PER_SECOND)


class Studio:
    """Its devices and its file are closed with `stack`."""

    def __init__(self, take: Take, stack: ExitStack) -> None:
        self._take, self._stack = take, stack
        self._screen = None if take.kind == ".wav" else stack.enter_context(Offscreen(*take.size))
        self.microphone = None if take.kind == ".png" else stack.enter_context(Loopback())
        self._film: VideoFile | WaveFile | None = None
        if self.microphone and self._screen:
            self._film = stack.enter_context(VideoFile(take.file, take.size, take.fps, self.microphone.rate))
        elif self.microphone:
            self._film = stack.enter_context(WaveFile(take.file, self.microphone.rate))

    def light(self, premises: Premises) -> "Renderer | None":
        """The renderer, if there are pictures to take."""
        if self._screen is None:
            return None
        from vrguide.render.detail import detail_named  # late: a sound recording needs no OpenGL
        from vrguide.render.gl import is_software

        detail = detail_named(self._take.detail or ("medium" if self._film and is_software() else "best"))
        return self._stack.enter_context(premises.renderer(detail))

    def views(self, tick: int, stage_from_head: Pose) -> tuple[View, ...]:
        take, since = self._take, tick - self._take.first_tick
        if self._screen is None or since < 0 or since % (TICKS_PER_SECOND // take.fps):
            return ()
        offsets = (-_EYE_DISTANCE / 2, _EYE_DISTANCE / 2) if take.stereo else (0.0,)
        width, height = take.size[0] // len(offsets), take.size[1]
        field, target = field_of_view(width, height), self._screen.framebuffer
        return tuple(
            View(stage_from_head @ Pose((offset, 0.0, 0.0)), field, target, (eye * width, 0, width, height))
            for eye, offset in enumerate(offsets)
        )

    def take(self, tick: int, frame: Frame) -> None:
        if self._screen and frame.views:
            picture = self._screen.read()
            if isinstance(self._film, VideoFile):
                self._film.add_picture(picture)
            else:
                with writing(self._take.file), replacing(self._take.file) as draft:
                    Image.fromarray(picture).save(draft, "PNG")
        # The mixer runs for a second beforehand, so that a recording can begin in the middle of a word.
        if self.microphone and self._film and tick >= self._take.first_tick - TICKS_PER_SECOND:
            sound = self.microphone.render(self.microphone.rate // TICKS_PER_SECOND)
            if tick >= self._take.first_tick:
                self._film.add_sound(sound)
