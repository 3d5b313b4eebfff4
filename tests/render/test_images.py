import numpy as np
from OpenGL import GL

from vrguide.render.gl import Objects
from vrguide.render.images import Images
from vrguide.render.premultiplying import premultiplied


def red_of(texture):
    pixel = np.zeros(4, np.uint8)
    GL.glGetTextureImage(texture, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, 4, pixel)
    return pixel[0]


def dot(red):
    return np.array([[[red, 0, 0, 255]]], np.uint8)


def test_every_colour_is_multiplied_by_every_alpha_to_the_nearest_step():
    value, alpha = np.mgrid[:256, :256]
    pixels = np.dstack([value, 255 - value, value // 2, alpha]).astype(np.uint8)[:, ::-1]
    pixels.flags.writeable = False
    expected = np.dstack([np.rint(pixels[..., :3] / 255 * pixels[..., 3:]), pixels[..., 3]])
    assert np.array_equal(premultiplied(pixels), expected)


def test_a_texture_lasts_as_long_as_its_array(target):
    with Objects() as objects:
        images, page, caption = Images(objects), dot(1), dot(2)
        kept, passing = images.texture(page), images.texture(caption)
        del caption
        images.end_frame()
        assert (bool(GL.glIsTexture(passing)), images.texture(page), red_of(kept)) == (False, kept, 1)


def test_an_array_at_a_dead_ones_address_gets_its_own_picture(target):
    with Objects() as objects:
        images = Images(objects)
        assert [red_of(images.texture(dot(red))) for red in range(20)] == list(range(20))
        images.end_frame()
        assert images.image_bytes == 0
