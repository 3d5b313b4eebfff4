"""How far a character's senses reach."""

from dataclasses import dataclass, fields

from vrguide.site.fields import Fields

# The most that each setting may be. Zero shuts a sense.
LIMITS = {"sight": 500.0, "field_deg": 360.0, "hearing": 500.0, "near": 20.0, "touch": 5.0, "memory": 3600.0}


@dataclass(frozen=True, slots=True)
class Senses:
    sight: float = 30.0  # metres
    field_deg: float = 160.0  # from side to side, about the direction of his head
    hearing: float = 15.0  # metres at which he just hears a voice. Twice the amplitude carries twice as far
    near: float = 2.0  # metres within which he is aware of what is behind him too
    touch: float = 0.6  # metres, from his middle to another's
    memory: float = 120.0  # seconds


def read_senses(table: Fields) -> Senses:
    usual = Senses()
    names = [each.name for each in fields(Senses)]
    return Senses(*(table.number(name, getattr(usual, name), 0, LIMITS[name]) for name in names))
