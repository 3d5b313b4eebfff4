"""All that lies over the site, at the views' full resolution: sprites, boards, text, beams and hands.

None of it is hidden by walls or dimmed by a fade, so a visitor whose head is in a wall still has her menu.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from OpenGL import GL

from vrguide.evidence import Chip, Claim
from vrguide.frame import Beam, Caption, Frame, Snapshot, Sprite, View
from vrguide.render.camera import eye_block
from vrguide.render.cards import Cards, card_of, card_on_screen
from vrguide.render.floating import FloatingText
from vrguide.render.gl import Objects, Programs, stream, switch
from vrguide.render.hands import Hands
from vrguide.render.images import Images
from vrguide.render.screen_text import screen_cards
from vrguide.render.skylight import Ranges
from vrguide.space import Floats

_EYE_BLOCK = 3
_MOST_CLAIMS = 3  # on one caption


class Overlays:
    def __init__(self, objects: Objects, programs: Programs, images: Images) -> None:
        self._programs = programs
        self._eye = objects.buffer()
        self._cards = Cards(programs, images)
        self._hands = Hands(objects, programs)
        self._floating = FloatingText()

    def link(self, view: View) -> None:
        """So that the first menu does not wait for its shaders."""
        for program in (self._cards.program, self._hands.program, self._beam_program):
            program(view)

    def draw(self, snapshot: Snapshot, frame: Frame, ranges: Ranges) -> None:
        captions = [each for each in snapshot.captions if frame.caption_style.shown and each.text.strip()]
        if frame.legend:
            captions = _with_evidence(captions, frame.legend)
        boards = [card_of(board) for board in frame.boards]
        if len(frame.views) == 1:
            in_space, on_screen = boards, screen_cards(captions, snapshot.site_from_stage, frame, boards)
        else:
            floating = self._floating.cards(captions, snapshot.site_from_stage, frame, boards, ranges)
            in_space, on_screen = boards + floating, []
        hands = self._hands.pose(frame.input.hands, frame.views[0].stage_from_eye.position)
        sprites = frame.sprites if len(frame.views) == 1 else ()
        if not (sprites or in_space or on_screen or hands or frame.beams):
            return
        standing = self._cards.load(in_space)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDepthFunc(GL.GL_ALWAYS)
        GL.glBindSampler(0, 0)
        for view in frame.views:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, view.framebuffer)
            GL.glViewport(*view.viewport)
            switch(GL.GL_DEPTH_TEST, view.depth)
            if sprites:
                self._look(_screen_rows(view))
                self._draw_sprites(sprites, view)
            if in_space or hands or frame.beams:
                self._look(eye_block(view))
                self._cards.draw(standing, view)
                self._draw_beams(frame.beams, view)
                self._hands.draw(view)
            if on_screen:
                self._look(_screen_rows(view))
                self._cards.draw(self._cards.load(on_screen), view)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)

    def _draw_sprites(self, sprites: Sequence[Sprite], view: View) -> None:
        x, y, width, height = view.viewport
        GL.glEnable(GL.GL_SCISSOR_TEST)
        for sprite in sprites:
            left, top, across, down = sprite.clip or (0, 0, width, height)
            GL.glScissor(x + left, y + height - top - down, across, down)
            self._cards.draw(self._cards.load([card_on_screen(sprite, height)]), view)
        GL.glDisable(GL.GL_SCISSOR_TEST)

    def _beam_program(self, view: View) -> int:
        return self._programs.get(("beam.vert", "beam.frag"), {"LINEAR": view.linear})

    def _draw_beams(self, beams: Sequence[Beam], view: View) -> None:
        if beams:
            GL.glUseProgram(self._beam_program(view))
        for beam in beams:
            GL.glUniform3f(0, *(beam.start or beam.end))
            GL.glUniform3f(1, *beam.end)
            GL.glUniform2f(2, float(beam.lit), beam.dwell)
            self._programs.draw_quad(2 if beam.start else 1)

    def _look(self, rows: Floats) -> None:
        stream(self._eye, rows)
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _EYE_BLOCK, self._eye)


def _with_evidence(captions: Sequence[Caption], legend: tuple[Chip, ...]) -> list[Caption]:
    """The legend stands under the captions, and so makes way for menus as they do."""
    words = {chip.kind: chip.words for chip in legend}

    def chip(claim: Claim) -> Chip:
        return Chip(claim.kind, ": ".join(filter(None, (words.get(claim.kind), claim.source))))

    labelled = [replace(each, chips=tuple(map(chip, each.claims[:_MOST_CLAIMS]))) for each in captions]
    return [*labelled, Caption("", "", chips=legend)]


def _screen_rows(view: View) -> Floats:
    """The `Eye` block for things that are placed in pixels from the bottom left corner."""
    rows = np.zeros((9, 4), np.float32)
    rows[0], rows[1] = (2 / view.viewport[2], 0, 0, -1), (0, 2 / view.viewport[3], 0, -1)
    rows[2:4, 3] = 1
    return rows
