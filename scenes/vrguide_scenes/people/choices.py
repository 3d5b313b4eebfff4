"""The names that a description may use. The colours look dull as numbers: sunlight brightens them."""

from vrguide_scenes.people.person import Colour

SKINS: dict[str, Colour] = {
    "pale": (0.66, 0.56, 0.51),
    "fair": (0.61, 0.505, 0.455),
    "olive": (0.55, 0.455, 0.385),
    "brown": (0.44, 0.345, 0.29),
    "dark": (0.32, 0.25, 0.215),
}
EYES: dict[str, Colour] = {
    "blue": (0.3, 0.37, 0.43),
    "grey": (0.36, 0.38, 0.39),
    "green": (0.32, 0.38, 0.31),
    "hazel": (0.36, 0.31, 0.21),
    "brown": (0.26, 0.19, 0.14),
}
HAIRS: dict[str, Colour] = {
    "black": (0.13, 0.12, 0.115),
    "brown": (0.27, 0.215, 0.175),
    "red": (0.41, 0.27, 0.195),
    "blond": (0.5, 0.42, 0.31),
    "grey": (0.44, 0.435, 0.43),
    "white": (0.66, 0.655, 0.64),
}
# As plant dyes and undyed wool give them.
DYES: dict[str, Colour] = {
    "white": (0.7, 0.69, 0.66),
    "undyed": (0.52, 0.49, 0.43),
    "grey": (0.35, 0.345, 0.335),
    "black": (0.16, 0.155, 0.155),
    "brown": (0.33, 0.25, 0.19),
    "red": (0.4, 0.205, 0.185),
    "orange": (0.49, 0.33, 0.22),
    "yellow": (0.54, 0.46, 0.28),
    "green": (0.29, 0.345, 0.26),
    "blue": (0.24, 0.295, 0.37),
    "purple": (0.31, 0.23, 0.31),
}


def _both_ways(target: str, less: str = "decr", more: str = "incr") -> tuple[str, str]:
    return f"{target}-{less}", f"{target}-{more}"


# Each feature of the face, with MakeHuman's targets for less and for more of it.
FEATURES = {
    "width": _both_ways("head-scale-horiz"),
    "fullness": _both_ways("head-fat"),
    "cheekbones": _both_ways("*-cheek-bones"),
    "brow_ridge": _both_ways("eyebrows-trans", "backward", "forward"),
    "nose_length": _both_ways("nose-scale-vert"),
    "nose_width": _both_ways("nose-scale-horiz"),
    "nose_hump": _both_ways("nose-hump"),
    "mouth_width": _both_ways("mouth-scale-horiz"),
    "chin_width": _both_ways("chin-width"),
    "chin_jut": _both_ways("chin-prominent"),
    "ear_size": _both_ways("*-ear-scale"),
}
