"""Where captions and panels go on a flat screen."""

import math
from collections.abc import Sequence

from vrguide.frame import NEAR, Caption, Frame, View
from vrguide.render.cards import Card
from vrguide.render.lettering import panel_card
from vrguide.render.placing import clear_of, stack
from vrguide.render.textures import Pixels
from vrguide.space import Pose

_EM = 0.034  # of the picture's height
_SMALLEST_EM = 11  # pixels
_PANEL_SHRINK = 0.75
_MARGIN = 0.035  # of the picture's height
_LINE_EMS = 32
_PAGE = 0.33  # of the picture: a taller board is being read, and captions that would cover it are left out
_HIGHEST = 0.5  # of the picture: captions that make way for a board stay under this


def screen_cards(
    captions: Sequence[Caption], site_from_stage: Pose, frame: Frame, boards: Sequence[Card]
) -> list[Card]:
    """In pixels from the bottom left corner."""
    (view,) = frame.views
    width, height = view.viewport[2:]
    side = min(width, height) if frame.backdrop else height  # turning a tablet must not resize its text
    usual, margin = max(_SMALLEST_EM, round(side * _EM)), round(side * _MARGIN)

    def room(em: int) -> int:
        return max(4 * em, min(width - 2 * margin, _LINE_EMS * em))

    cards = []
    if captions:
        style, eye_from_site = frame.caption_style, (site_from_stage @ view.stage_from_eye).inverse()
        em = max(_SMALLEST_EM, round(usual * style.scale))
        text = stack(captions, eye_from_site, em, room(em), stark=style.high_contrast)
        taken = _rows_taken(boards, view, text.width)
        bottom = clear_of(taken, margin, text.height, (0, height * _HIGHEST))
        if not any(low - text.height < bottom < high and high - low > _PAGE * height for low, high in taken):
            cards += [
                _flat(piece.pixels, width // 2 + piece.right, round(bottom) + piece.up, turn=piece.turn)
                for piece in text.pieces
            ]
    if frame.panel:
        pixels = panel_card(frame.panel, max(_SMALLEST_EM, round(usual * _PANEL_SHRINK)), room(usual))
        down, across = pixels.shape[:2]
        fit = min(1.0, (height - 2 * margin) / down)
        cards.append(_flat(pixels, margin + across * fit / 2, height - margin - down * fit / 2, fit))
    return cards


def _flat(pixels: Pixels, x: float, y: float, scale: float = 1.0, turn: float = 0.0) -> Card:
    down, across = pixels.shape[:2]
    cosine, sine = math.cos(turn) * scale / 2, math.sin(turn) * scale / 2
    return Card(
        pixels, (x, y, 0.0), (across * cosine, -across * sine, 0.0), (down * sine, down * cosine, 0.0)
    )


def _rows_taken(boards: Sequence[Card], view: View, width: int) -> list[tuple[float, float]]:
    """Of the boards that reach into a centred column of that width."""
    field, eye_from_stage, taken = view.field, view.stage_from_eye.inverse(), []
    left, right, up, down = (math.tan(angle) for angle in (field.left, field.right, field.up, field.down))
    for board in boards:
        corners = [eye_from_stage.apply(corner) for corner in board.corners()]
        if board.opacity > 0 and all(z < -NEAR for _, _, z in corners):
            columns = [((x / -z - left) / (right - left) - 0.5) * view.viewport[2] for x, _, z in corners]
            rows = [(y / -z - down) / (up - down) * view.viewport[3] for _, y, z in corners]
            if min(columns) < width / 2 and max(columns) > -width / 2:
                taken.append((min(rows), max(rows)))
    return taken
