"""What a body knows of the world round it."""

from collections.abc import Collection, Mapping
from typing import Protocol

from vrguide.body.traffic import Intent
from vrguide.nav.ground import Ground
from vrguide.space import Point


class Surroundings(Protocol):
    @property
    def ground(self) -> Ground: ...

    @property
    def intents(self) -> dict[str, Intent]:
        """Of the characters who are stepping or walking, by name. Each keeps his own entry."""

    def sight(self, target: str) -> Point | None:
        """The point to look or point at, such as a person's eyes. None if the target is unknown."""

    def place(self, target: str) -> Point | None:
        """The point to walk to, such as a person's feet. None if the target is unknown."""

    def people(self) -> Mapping[str, Point]:
        """Everybody's feet by name, `ego` and the asking body included."""

    def things(self) -> Mapping[str, Point]:
        """The named things that may catch a wandering eye, each with the point to look at. No people."""

    def speakers(self) -> Collection[str]:
        """The names of those who speak just now."""
