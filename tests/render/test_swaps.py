"""Two actors of one model, in different textures."""

from dataclasses import replace

from tests.body.mannequin import mannequin
from tests.render.studio import PLAIN, SKY, actor, draw, showing, unlit
from vrguide.render.renderer import Renderer


def test_only_the_actor_who_wears_a_texture_shows_it(target):
    model = mannequin()
    swaps = {"red": {part.material: unlit(1, 0, 0) for mesh in model.meshes for part in mesh.primitives}}
    actors = actor(model, (-0.8, -1, 0)), replace(actor(model, (0.8, -1, 0)), texture="red")
    with Renderer(None, {"model": model}, SKY, detail=PLAIN, swaps={"model": swaps}) as renderer:
        red = showing(draw(renderer, target, actors=actors), 0)
    middle = red.shape[1] // 2
    assert red[:, middle:].any()
    assert not red[:, :middle].any()
