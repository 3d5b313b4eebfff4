"""What a frame asks of the graphics card, and how much it may ask.

The budget is for a mid-range PC headset and a graphics card of 4 GB, drawing two eyes and their shadows 90
times a second. It is a rule of thumb and no measurement.
"""

from dataclasses import astuple, dataclass


@dataclass(slots=True)
class Work:
    triangles: int = 0  # in every pass: each eye counts, and so does each shadow map
    draw_calls: int = 0  # a multi-draw is one
    texture_mb: int = 0  # all that is on the card: images, shadow maps and the picture being drawn


# For one view of a site, as `vrguide check` weighs it.
MOST_TRIANGLES = 1_500_000  # within sight of one place
MOST_MATERIALS = 250  # each is a draw call in every pass
MOST_TEXTURE_MB = 1000  # of images

# Two eyes and the shadows; the eyes' pass and three maps; the images and what is drawn into.
HEADSET_BUDGET = Work(3 * MOST_TRIANGLES, 4 * MOST_MATERIALS, MOST_TEXTURE_MB + 500)


def heaviest(first: Work, second: Work) -> Work:
    return Work(
        max(first.triangles, second.triangles),
        max(first.draw_calls, second.draw_calls),
        max(first.texture_mb, second.texture_mb),
    )


def excesses(work: Work, budget: Work) -> list[str]:
    """In words, what is over."""
    names = "triangles", "draw calls", "MB of textures"
    return [name for name, has, most in zip(names, astuple(work), astuple(budget), strict=True) if has > most]
