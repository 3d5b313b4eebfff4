"""XML elements, under names that do not depend on letter case or on how prefixes are declared."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice

from vrguide.bml.block import CORE, VGS
from vrguide.bml.readers.origin import Fault

FOREIGN = "foreign"
BLOCKS = frozenset({"bml", "act", "block"})

_FAMILIES = {
    "": "",
    CORE: "",
    VGS: "vgs",
    "http://www.bml-initiative.org/bml/coreextensions-1.0": "ext",
    "http://www.asap-project.org/bmla": "bmla",
    "http://hmi.ewi.utwente.nl/bmlt": "bmlt",
    "http://ict.usc.edu": "sbm",
}
_USUAL_PREFIXES = {family: family for family in _FAMILIES.values()} | {"bml": "", "greta": ""}
_MOST_NAMESPACES = 100
_ALWAYS_PREFIXED = ("vgs:priority", "vgs:text")  # the bare names mean something else in other dialects


@lru_cache(maxsize=2048)
def key(name: str) -> str:
    """The same for `strokeStart` and `STROKE_START`, and for `sbm:joint-range` and `jointRange`."""
    folded = name.lower().replace("_", "").replace("-", "")
    prefix, _, local = folded.rpartition(":")
    return local if prefix in _USUAL_PREFIXES and folded not in _ALWAYS_PREFIXED else folded


class Node:
    __slots__ = ("content", "family", "fault", "line", "name", "namespaces", "tag", "values", "written")

    def __init__(self, tag: str, written: dict[str, str], line: int, namespaces: Mapping[str, str]) -> None:
        self.tag, self.written, self.line, self.namespaces = tag, written, line, namespaces
        self.content: list[Node | str] = []
        self.fault: Fault | None = None  # it is not well-formed, and its content is incomplete
        prefix, _, local = tag.rpartition(":")
        self.name = key(local)
        names = " ".join(written)
        if ":" in names or "xmlns" in names.lower():
            self._read_qualified(prefix)
        else:
            self.values = dict(zip(map(key, written), written.values(), strict=True))
        self.family = self._family(prefix)

    @property
    def is_core(self) -> bool:
        """In the namespace of BML 1.0. For a <vgs:block>, that is what it holds."""
        return self.namespaces.get("" if self.family else self.tag.rpartition(":")[0]) == CORE

    @property
    def children(self) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node)]

    @property
    def text(self) -> str:
        return " ".join(item for item in self.content if isinstance(item, str)).replace("\u200b", "").strip()

    def get(self, name: str) -> str:
        return self.values.get(name, "").strip()

    def named(self, name: str) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node) and item.name == name]

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def key_of(self, attribute: str) -> str:
        prefix, _, local = attribute.rpartition(":")
        family = self._family(prefix) if prefix else ""
        return attribute.lower() if family == FOREIGN else key(f"{family}:{local}")

    def _read_qualified(self, prefix: str) -> None:
        declared, others = {}, {}
        for name, value in self.written.items():
            head, _, declared_prefix = name.partition(":")
            if head.lower() == "xmlns":
                declared[declared_prefix] = value.strip()
            else:
                others[name] = value
        if (self.name in BLOCKS or self.name == "script") and declared.get(prefix, "") not in _FAMILIES:
            # Each draft had a namespace of its own.
            declared[prefix] = VGS if prefix == "vgs" else ""
        if declared:
            self.namespaces = dict(islice(self.namespaces.items(), _MOST_NAMESPACES)) | declared
        self.written = others
        self.values = {self.key_of(name): value for name, value in others.items()}

    def _family(self, prefix: str) -> str:
        namespace = self.namespaces.get(prefix)
        if namespace is not None and namespace in _FAMILIES:
            return _FAMILIES[namespace]
        return _USUAL_PREFIXES.get(prefix.lower(), FOREIGN) if prefix or namespace is None else FOREIGN
