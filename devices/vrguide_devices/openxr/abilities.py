"""What a runtime and its headset offer beyond the core of OpenXR."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Abilities:
    runtime: str  # its name and version
    headset: str
    eye_size: tuple[int, int]  # pixels, as recommended
    position: bool  # it tracks where the head is, and not only how it turns
    hands: bool  # it can track bare hands
    depth: bool  # it takes each eye's depth, to correct a late frame
    presence: bool  # it senses whether it is worn
    see_through: bool  # it can show the real world behind the picture
