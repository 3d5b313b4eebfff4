"""The sky behind everything, and the uniform block that tells every shader of the light."""

from array import array
from functools import cached_property
from statistics import NormalDist

import numpy as np
from OpenGL import GL

from vrguide.prepared import Prepared
from vrguide.render.camera import Camera
from vrguide.render.gl import Defines, Objects, Programs, stream
from vrguide.render.lamps import MOST_LAMPS
from vrguide.render.lighting import Lighting
from vrguide.render.textures import Pixels, mipmaps, upload
from vrguide.space import Floats

MOST_FEET = 8  # as in scene.glsl
_SCENE_BLOCK, _CLOUD_UNIT = 1, 7
_CLOUDS = Prepared("clouds", __name__, "vrguide.render.textures")
_CLOUD_SIZE = 1024
_CLOUD_SPREAD = 30 / 255  # the standard deviation of the noise, about 0.5
_CLOUD_DRIFT = (0.00055, 0.0002)  # widths of the noise each second
_CLOCK_PERIOD = 3600.0  # seconds; keeps the shaders' float32 time fine enough for a flame


def _cloud_noise() -> Floats:
    """Filtering white noise in the frequency domain makes it tile."""
    steps = np.fft.fftfreq(_CLOUD_SIZE, 1 / _CLOUD_SIZE).astype(np.float32)
    frequency = np.hypot(steps[:, None], steps[: _CLOUD_SIZE // 2 + 1])
    white = np.random.default_rng(5).normal(size=(_CLOUD_SIZE, _CLOUD_SIZE)).astype(np.float32)
    noise = np.fft.irfft2(np.fft.rfft2(white) * (frequency > 2.5) / (frequency + 2) ** 1.9)
    scaled: Floats = 0.5 + noise / noise.std() * _CLOUD_SPREAD
    return scaled


class Heavens:
    def __init__(self, lighting: Lighting, objects: Objects, programs: Programs, *, adjustable: bool) -> None:
        """The sun and fog of one that is `adjustable` are not compiled in, so they can change."""
        self._adjustable = adjustable
        self.adjust(lighting)
        self._programs = programs
        self._block = objects.buffer()
        self._lamps, self._feet = np.zeros((MOST_LAMPS, 2, 4), "f4"), np.zeros((MOST_FEET, 4), "f4")
        self._clouds = 0
        if lighting.outdoors:
            self._clouds = _upload_clouds(objects, lighting)

    def adjust(self, lighting: Lighting) -> None:
        self._lighting = lighting
        weather = [np.array(lighting.fog), np.pad(lighting.sun_from_site, [(0, 0), (0, 1)])]
        self._weather = np.vstack(weather, dtype=np.float32).tobytes()
        cover = min(max(lighting.clouds, 1e-6), 1 - 1e-6)
        self._cloud_edge = NormalDist(0.5, _CLOUD_SPREAD).inv_cdf(1 - cover)

    @cached_property
    def constants(self) -> Defines:
        """For every shader that includes scene.glsl."""
        light = self._lighting
        vectors = ("sun", "sunlight", "zenith", "horizon", "glow", "from_above", "from_below", "bounce")
        return {
            **{name.upper(): f"vec3{getattr(light, name)}" for name in vectors},
            "SITE_FROM_SUN": f"mat3{tuple(light.sun_from_site.ravel().tolist())}",
            "OUTDOORS": light.outdoors,
            "ADJUSTABLE": self._adjustable,
            "FOG": self._adjustable or light.fog[3] > 0,
        }

    def publish(
        self, time: float, adaptation: float, shadows: list[float], lamps: Floats, feet: Floats
    ) -> None:
        """Fills the `Scene` block of scene.glsl. `adaptation` multiplies the exposure."""
        light, feet = self._lighting, feet[:MOST_FEET]
        daylight = (
            *(time % _CLOCK_PERIOD, light.exposure * adaptation, light.haze_distance, self._cloud_edge),
            *(time * _CLOUD_DRIFT[0] % 1, time * _CLOUD_DRIFT[1] % 1, len(lamps), len(feet)),
        )
        self._lamps[: len(lamps)], self._feet[: len(feet), :3] = lamps, feet
        lists = self._lamps.tobytes() + self._feet.tobytes()
        stream(self._block, array("f", (*daylight, *shadows)).tobytes() + lists + self._weather)
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _SCENE_BLOCK, self._block)
        GL.glBindTextureUnit(_CLOUD_UNIT, self._clouds)

    def draw(self, camera: Camera, common: Defines) -> None:
        """After the solid surfaces, so that only the sky that shows is shaded."""
        self._cover(camera, "sky.frag", common)

    def light_matte(self, camera: Camera, defines: Defines) -> None:
        """Lights every pixel that a surface has been drawn into unlit. See canvas.py."""
        GL.glDepthFunc(GL.GL_LESS)
        GL.glDepthMask(False)
        self._cover(camera, "deferred.frag", defines)
        GL.glDepthMask(True)
        GL.glDepthFunc(GL.GL_GEQUAL)

    def _cover(self, camera: Camera, fragment_shader: str, defines: Defines) -> None:
        GL.glUseProgram(self._programs.get(("rays.vert", fragment_shader), defines))
        self._programs.draw_quad(len(camera.eyes))


def _clouds(down: int, across: int) -> list[Pixels]:
    """Red is the density. Green is the density so many texels towards the sun, blurred, for shading."""
    noise = _cloud_noise()
    sunward = sum(np.roll(noise, (down + y, across + x), (0, 1)) for y in (-1, 1) for x in (-1, 1)) / 4
    channels = np.stack([noise, sunward, noise, noise], axis=-1)
    return list(mipmaps(np.rint(channels.clip(0, 1) * 255).astype(np.uint8), colour=False))


def _upload_clouds(objects: Objects, lighting: Lighting) -> int:
    name = upload(objects, _CLOUDS.get(_clouds, *(round(-6 * lighting.sun[axis]) for axis in (2, 0))))
    GL.glTextureParameteri(name, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
    return name
