"""Runs the features' scripts: sets each scene in good time, plays it on the guide's word, and stops it."""

from collections.abc import Mapping
from dataclasses import dataclass

from vrguide.bml.actions import Create
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Cue
from vrguide.minds.mind import Prompt, TourEvent
from vrguide.site.site import Feature, Site
from vrguide.site.story import ends_clause
from vrguide.visit.ego import Ego
from vrguide.visit.playscript import Playscript
from vrguide.visit.stagehand import Stagehand
from vrguide.visit.troupe import Troupe

_NOTICE = 25.0  # metres outside a feature's zones at which its scene is first set
_CLAUSE_WITHIN = 2.0  # seconds for which a speaker may go on once she has left


@dataclass(slots=True)
class _Scene:
    feature: str
    script: Playscript
    wanted: bool  # it may play, once everyone is in place
    blocks: list[str] | None = None  # None until it plays
    stop_at: float | None = None


class Director:
    def __init__(
        self, site: Site, language: str, scripts: Mapping[str, Reading], troupe: Troupe, ego: Ego
    ) -> None:
        self._site, self._troupe, self._ego = site, troupe, ego
        self._stagehand = Stagehand(troupe, ego)
        self._scripts = {
            name: Playscript.of(script, site, language)
            for name, script in scripts.items()
            if name in site.features
        }
        self._unset = dict.fromkeys(self._scripts, _NOTICE)  # each with the notice that it gets
        self._marks: set[str] = set()  # the targets that scripts have made
        self._scene: _Scene | None = None

    @property
    def busy(self) -> bool:
        """From the start of a feature that has a script, until that has ended or stopped."""
        return self._scene is not None

    @property
    def dialogue(self) -> bool:
        """A script that follows its story has the floor."""
        return self._scene is not None and self._scene.wanted and not self._scene.script.accompanies

    def engages(self, actor: str) -> bool:
        scene = self._scene
        playing = (
            scene is not None and (scene.wanted or scene.blocks is not None) and actor in scene.script.actors
        )
        return playing or self._stagehand.is_entering(actor)

    def heed(self, news: TourEvent | Prompt) -> None:
        scene = self._scene
        if isinstance(news, TourEvent) and news.kind == "featureStart" and news.id in self._scripts:
            script = self._scripts[news.id]
            self._scene = _Scene(news.id, script, wanted=script.accompanies)
            self._unset.pop(news.id, None)
            for create in script.opening:
                self._stagehand.bring(create, urgent=True)
        elif isinstance(news, TourEvent) and news.kind == "featureAbort" and news.id in self._scripts:
            # A silent script may have ended before the story did.
            self._scene = scene = scene or _Scene(news.id, self._scripts[news.id], wanted=False)
            speaking = (cue for actor in scene.script.actors for cue in self._troupe.cues.get(actor, ()))
            stops = (_next_pause(cue, news.time) for cue in speaking if scene.blocks is not None)
            scene.wanted, scene.stop_at = False, max(stops, default=news.time)
        elif scene and news is Prompt.PLAY:
            scene.wanted = True
        elif scene and news is Prompt.HOLD and not scene.script.accompanies:
            self._cut(scene)
            scene.wanted = False

    def think(self, heading_for: Feature | None, accuracy: float) -> None:
        """`heading_for` is the feature to which the guide leads her."""
        self._stagehand.tidy()
        for name, notice in list(self._unset.items()):
            feature = self._site.features[name]
            near = feature.holds(self._ego.feet, active=True, accuracy=accuracy)
            coming = any(zone.beyond(self._ego.feet) < notice for zone in feature.activations)
            if (near or coming or feature is heading_for) and self._set(self._scripts[name], urgent=near):
                del self._unset[name]
        if (scene := self._scene) is None or scene.stop_at is not None:
            return
        if scene.blocks is not None and self._troupe.realizer.settled(scene.blocks):
            self._cut(scene)
            self._scene = None
        elif (
            scene.blocks is None
            and scene.wanted
            and not any(map(self._stagehand.is_entering, scene.script.created))
        ):
            self._play(scene)

    def tick(self, time: float) -> None:
        if (scene := self._scene) and scene.stop_at is not None and time >= scene.stop_at:
            self._cut(scene)
            self._stagehand.dismiss(scene.script.created)
            self._stagehand.clear_away(scene.script.props, scene.script.actors)
            for name in self._marks & scene.script.placed:
                self._troupe.company.places.pop(name, None)
            self._unset[scene.feature], self._scene = 0.0, None

    def _set(self, script: Playscript, *, urgent: bool) -> bool:
        """Brings in those of its opening whose place is known beforehand. Says whether all have come."""
        playing = self._scene.script.created if self._scene else frozenset()
        early = [create for create in script.opening if self._has_a_place(create)]
        come = [c.name not in playing and self._stagehand.bring(c, urgent=urgent) for c in early]
        return all(come)

    def _has_a_place(self, create: Create) -> bool:
        if create.location is None:
            return create.name in self._site.characters
        return self._troupe.company.stays_put(create.location)

    def _play(self, scene: _Scene) -> None:
        script, company = scene.script, self._troupe.company
        self._stagehand.lend(script.created, {create.name for create in script.opening})
        self._marks |= script.placed - company.places.keys()
        scene.blocks = self._troupe.realizer.send(script.reading)

    def _cut(self, scene: _Scene) -> None:
        self._troupe.realizer.interrupt(*scene.blocks or ())
        self._troupe.company.early.clear()
        scene.blocks = None


def _next_pause(cue: Cue, now: float) -> float:
    """The end of the clause that is being spoken, if that is soon; or else of the word."""
    if cue.utterance is None:
        return now
    start = cue.times["start"]
    coming = [word for word in cue.utterance.words if now <= start + word.end <= now + _CLAUSE_WITHIN]
    last = next((word for word in coming if ends_clause(word.text)), coming[0] if coming else None)
    return start + last.end if last else now
