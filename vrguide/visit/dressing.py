"""Which textures are worn, and which camera a window is asked to use."""

from dataclasses import replace

from vrguide.bml.actions import ChooseCamera, SwapTexture
from vrguide.bml.timing import Failure, Refusal
from vrguide.errors import suggest
from vrguide.frame import ActorPose
from vrguide.site.life.life import OWN_CAMERA, OWN_TEXTURE, Life, Shot


class Dressing:
    def __init__(self, life: Life) -> None:
        self._life = life
        self.shot: Shot | None = None
        self.worn = {who: name for name, swap in life.textures.items() if swap.worn for who in swap.of}

    def dressed(self, actor: ActorPose) -> ActorPose:
        return replace(actor, texture=self.worn[actor.actor]) if actor.actor in self.worn else actor

    def swap(self, actor: str, action: SwapTexture) -> Refusal | None:
        who = (action.target or actor).casefold()
        own = [name for name, swap in self._life.textures.items() if who in swap.of]
        if action.name == OWN_TEXTURE:
            self.worn.pop(who, None)
        elif action.name in own:
            self.worn[who] = action.name
        else:
            return _unknown(f'"{who}" has no texture', action.name, [*own, OWN_TEXTURE])
        return None

    def cut(self, action: ChooseCamera) -> Refusal | None:
        if action.name not in (known := [*self._life.cameras, OWN_CAMERA]):
            return _unknown("there is no camera", action.name, known)
        self.shot = self._life.cameras.get(action.name)
        return None


def _unknown(cause: str, name: str, known: list[str]) -> Refusal:
    return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, f'{cause} "{name}". {suggest(name, known)}')
