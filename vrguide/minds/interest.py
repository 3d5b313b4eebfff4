"""What the visitor's movements say about which story she wants."""

from collections.abc import Collection, Mapping

from vrguide.site.site import Feature
from vrguide.space import ORIGIN, Point, flat_distance

_STANDING_RADIUS = 0.5  # she stands still while she stays this near one spot
_CURIOUS = 1.5  # seconds of standing at a feature that is not on the tour
_WANTS_IT_AGAIN = 4.0  # and at one that she has heard


class Interest:
    def __init__(self, features: Mapping[str, Feature]) -> None:
        self._features = features
        self.heard: set[str] = set()
        self._declined: set[str] = set()
        self._just_told: set[str] = set()  # not told again until she has been away
        self._inside: list[Feature] = []
        self._nearest: list[Feature] | None = None  # likewise, but with those just told
        self._spot: Point | None = None
        self._since = 0.0
        self._feet, self._accuracy = ORIGIN, 0.0
        self.standing_for = 0.0  # seconds

    def watch(self, time: float, feet: Point, accuracy: float) -> None:
        if self._spot is None or flat_distance(feet, self._spot) > _STANDING_RADIUS + accuracy / 4:
            self._spot, self._since = feet, time
        self.standing_for = time - self._since
        if self._nearest is None or (feet, accuracy) != (self._feet, self._accuracy):
            self._feet, self._accuracy = feet, accuracy
            inside = sorted(filter(self.is_in, self._features.values()), key=lambda f: f.distance(feet))
            # Doubt about her position makes zones overlap, and then only the nearest counts.
            self._nearest = inside[: 1 if accuracy else None]
        self._just_told = {name for name in self._just_told if self.in_earshot(self._features[name])}
        self._inside = [feature for feature in self._nearest if feature.id not in self._just_told]

    def in_earshot(self, feature: Feature) -> bool:
        return feature.holds(self._feet, active=True, accuracy=self._accuracy)

    def is_in(self, feature: Feature) -> bool:
        return feature.holds(self._feet, active=False, accuracy=self._accuracy)

    def put_off(self, feature: str) -> None:
        """Standing where she is does not start it."""
        self._just_told.add(feature)
        self._inside = [other for other in self._inside if other.id != feature]

    def declined(self, feature: str) -> None:
        self._declined.add(feature)
        self.put_off(feature)

    def recall(self, other: "Interest") -> None:
        self.heard, self._declined = set(other.heard), set(other._declined)
        self._just_told = other._just_told & self._features.keys()

    def told(self, feature: str) -> None:
        self.heard.add(feature)
        self.put_off(feature)

    def entered(self, awaited: Collection[str], *, roaming: bool) -> Feature | None:
        """A feature that the tour still awaits starts at once. Others need her to stop, not just pass by."""
        for feature in self._inside:
            if feature.id in awaited:
                return feature
        for feature in self._inside:
            if feature.id not in self.heard | self._declined and self.standing_for >= _CURIOUS:
                return feature
            if roaming and self.standing_for >= _WANTS_IT_AGAIN:
                return feature
        return None
