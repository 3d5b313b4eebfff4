"""What the screen has to tell the visitor."""

from collections.abc import Collection
from dataclasses import dataclass, field

from vrguide.sensing import Estimate
from vrguide.space import Point
from vrguide.talk import Talk


@dataclass(frozen=True, slots=True)
class Status:
    estimate: Estimate
    guide: Point  # his feet
    next_stop: str | None = None  # a feature's id
    heard: Collection[str] = ()
    troubles: tuple[str, ...] = ()
    warning: str | None = None  # the id of a keep-out area that she is too near
    poor: bool = False  # the pose is too rough to draw the site by
    has_picture: bool = True
    talk: Talk = field(default_factory=Talk)
    can_hear: bool = False
    subject: str | None = None  # the feature about which questions are suggested first
    asked: Collection[str] = ()

    @property
    def lost(self) -> bool:
        """Whether the tour must go on by map and voice."""
        return self.poor or not self.has_picture
