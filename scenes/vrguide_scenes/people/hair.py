"""Hair and beard as cut-out cards. Each is rooted in the skin, and so follows the face's shapes."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import spatial

from vrguide.assets.model import Material, Texture
from vrguide.space import Floats, unit
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.images import encode
from vrguide_scenes.people.canvas import Field, scatter
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.patch import Patch, blend_matrix
from vrguide_scenes.people.person import Hair
from vrguide_scenes.surfaces import grid_triangles

GREY = (0.52, 0.515, 0.51)
# The texture is a row of tufts: the number of strands in each, and their thickness in texels.
TUFTS = {"lock": (80, 1), "fringe": (26, 1), "whiskers": (26, 1), "wisp": (6, 4), "plait": (120, 1)}
TUFT_SIZE = (128, 256)
PRESSED_HEIGHT = 0.003  # above the skin, under a crown or a cloth
LOOSE = 0.06  # of braided hair, before it joins the plaits
FADE = 0.3  # the share of a strand over which its tip thins to nothing
GOLDEN_RATIO = 1.618  # its multiples spread the grey strands evenly


@dataclass(frozen=True, slots=True)
class Growth:
    """One kind of hair. `length` and `lift`, the most that it stands off the skin, depend on the root."""

    tuft: str
    cards: int
    segments: int
    width: float
    density: Field
    flow: Field
    length: Field
    lift: Field
    hang: float = 0.004  # how much further it may hang free
    stray: float = 1.0  # how untidily it lies


def average_colour(style: Hair) -> Floats:
    return mix(style.colour, GREY, style.grey)


def hair_material(style: Hair) -> Material:
    random, (width, height), tufts = np.random.default_rng(0), TUFT_SIZE, []
    along = np.linspace(0, 1, 12)
    for name, (count, thickness) in TUFTS.items():
        # Even bare texels have the hair's colour, which filtering would otherwise lose.
        colour = np.full((height, width, 3), average_colour(style) * 255, np.uint8)
        cover = np.zeros((height, width), np.uint8)
        for place in random.permutation(count):
            start, wave = 0.1 + 0.8 * place / (count - 1), 0.05 if name == "lock" else 0.09
            x = start + wave * along * np.sin(along * random.uniform(3, 9) + random.uniform(0, 7))
            top, gather = random.uniform(0.01, 0.35, 2)
            x += (0.5 - start) * gather * along
            y = top + along * (random.uniform(0.65, 0.99) - top)
            line = np.round(np.column_stack([x * width, y * height]) * 16).astype(np.int32)
            is_grey = (place * GOLDEN_RATIO + 0.5) % 1 < style.grey
            shade = mix(average_colour(style), GREY if is_grey else style.colour, 0.75)
            shade *= random.uniform(0.65, 1.25) * 255
            cv2.polylines(colour, [line], False, shade.tolist(), thickness + 1, cv2.LINE_AA, 4)
            for part, opacity in enumerate(np.interp(along[1:], (0, 0.2, 1 - FADE, 1), (90, 255, 255, 110))):
                cv2.polylines(cover, [line[part : part + 2]], False, opacity, thickness, cv2.LINE_AA, 4)
        tufts.append(np.dstack([colour, np.maximum(cover, 255 * (name == "plait"))]) / 255)
    return Material(
        "hair",
        metallic=0,
        roughness=0.7,
        colour_map=Texture(encode(np.hstack(tufts)), wrap=("clamp", "clamp")),
        alpha_mode="MASK",
        alpha_cutoff=0.4,
        double_sided=True,
        foliage=True,
        scattering=0.3,
    )


def hair(head: Head) -> list[Patch]:
    growths = _scalp(head) + (_beard(head) if head.figure.person.hair.beard else [])
    random = head.figure.random("hair")
    return [_cards(head, growth, random) for growth in growths]


def _scalp(head: Head) -> list[Growth]:
    person = head.figure.person

    def showing(points: Floats) -> Floats:
        covered = smoothstep(0, 0.008, head.covered(points))
        return head.scalp(points) ** 2 * (1 - covered)

    def length(points: Floats) -> Floats:
        behind = smoothstep(head.ear_front + 0.02, head.ear_front - 0.04, points[:, 2])
        nape = smoothstep(head.eye[1], head.eye[1] - 0.08, points[:, 1])
        over_ears = smoothstep(0.04, 0.02, np.abs(points[:, 2] - head.ear_front + 0.008)) * smoothstep(
            0.05, 0.065, np.abs(points[:, 0])
        )
        if person.hair.style == "braids":
            return np.asarray(LOOSE * (1 - np.maximum(0.9 * nape, 0.6 * over_ears)), float)
        return person.hair.length * (0.6 + 0.4 * behind) * (1 - 0.5 * nape) * (1 - 0.65 * over_ears)

    def edge(points: Floats) -> Floats:
        return showing(points) * head.hairline(points)

    def lift(points: Floats) -> Floats:
        most: Floats = np.minimum(length(points) * 0.16, 0.014 if person.hair.style == "combed" else 0.0055)
        return most

    segments = 3 if person.hair.length < 0.11 or person.hair.style == "braids" else 5
    count = 260 if person.outfit.headwear in ("helmet", "cloth") else 420 if segments == 3 else 340
    return [
        Growth("lock", count, segments, 0.019, showing, head.scalp_flow, length, lift, stray=0.45),
        Growth(
            "fringe",
            count // 3,
            2,
            0.012,
            edge,
            head.scalp_flow,
            lambda points: np.minimum(length(points) * 0.55, 0.04),
            lambda points: lift(points) / 2,
            stray=0.6,
        ),
    ]


def _beard(head: Head) -> list[Growth]:
    def length(points: Floats) -> Floats:
        on_chin = smoothstep(head.mouth[1] - 0.012, head.chin + 0.004, points[:, 1])
        full = on_chin * smoothstep(0.08, 0.025, np.abs(points[:, 0]))
        longest = head.figure.person.hair.beard
        on_cheeks = min(longest * 0.6, 0.014)
        return on_cheeks + (longest - on_cheeks) * full

    def trimmed(points: Floats) -> Floats:
        """Short of the upper lip, which has to be seen to be read, and longer past its corners."""
        beside = smoothstep(-0.012, 0.002, np.abs(points[:, 0]) - head.mouth_corner[0])
        return np.asarray(np.clip(points[:, 1] - head.lip_top + 0.002, 0.004, 0.011) + 0.003 * beside, float)

    def beard(points: Floats) -> Floats:
        return head.beard(points) ** 4 * (1 - head.moustache(points))

    def moustache(points: Floats) -> Floats:
        return head.beard(points) * head.moustache(points)

    return [
        Growth(
            "whiskers",
            int(np.interp(head.figure.person.hair.beard, (0.01, 0.03), (560, 900))),
            2,
            0.008,
            beard,
            head.beard_flow,
            length,
            lambda points: length(points) * 0.36,
            hang=0.05,
        ),
        Growth(
            "wisp", 330, 1, 0.0035, moustache, head.beard_flow, trimmed, lambda points: trimmed(points) * 0.38
        ),
    ]


def _cards(head: Head, growth: Growth, random: np.random.Generator) -> Patch:
    skin = head.skin
    skull = np.flatnonzero(
        head.from_ears(skin.positions) > 0.003
    )  # hair passes behind the ears, not over them
    tree = spatial.KDTree(skin.positions[skull])
    chosen, shares = scatter(skin, growth.density, growth.cards, random)
    count, rows = len(chosen), growth.segments + 1
    rooted = blend_matrix(skin.triangles[chosen], shares, len(skin.positions))
    roots, normal = rooted @ skin.positions, unit(rooted @ skin.normals)
    step = growth.length(roots) * random.uniform(0.75, 1.15, count) / growth.segments
    layer = random.uniform(0.2, 1, count)
    # Neighbours stray together, which gathers the hair into locks.
    stray = 0.16 * np.column_stack([head.figure.noise(roots + axis, 0.012) for axis in range(3)])
    stray = (stray + random.normal(0, 0.12, (count, 3))) * growth.stray
    point, edges, normals = roots + normal * 0.0004, [], []
    for row in range(rows):
        direction = growth.flow(point) + stray * 1.3 * np.cos(row * 1.3)
        direction = unit(
            direction - normal * np.minimum(np.sum(direction * normal, axis=1, keepdims=True), 0.3)
        )
        half = unit(np.cross(normal, direction)) * growth.width / 2
        edges += [point - half, point + half]
        normals += [unit(normal + stray * 0.8 + (0, 0.1, 0.1))] * 2
        point = point + direction * step[:, None]
        nearest = skull[tree.query(point, 6)[1]]
        normal = unit(skin.normals[nearest].mean(axis=1) + normal)
        height = np.sum((point - skin.positions[nearest].mean(axis=1)) * normal, axis=1)
        wanted = growth.lift(roots) * layer * ((row + 1) / growth.segments) ** 0.7
        free = 1 - head.pressed(point)
        floor = PRESSED_HEIGHT * (1 - free) * smoothstep(0.012, 0, head.covered(point))
        point = (
            point
            + normal
            * (np.clip(height, wanted * free + floor, (wanted + growth.hang) * free + floor) - height)[
                :, None
            ]
        )

    triangles = grid_triangles(rows, 2) + np.arange(count)[:, None, None] * rows * 2
    cards = skin.resampled(rooted[np.repeat(np.arange(count), rows * 2)], triangles.reshape(-1, 3))
    along = np.tile(np.repeat(np.linspace(0, 1, rows), 2), count)
    across = np.tile([0, 1], count * rows) ^ np.repeat(random.integers(0, 2, count), rows * 2)
    tone = 0.45 + 0.4 * layer + 0.1 * head.figure.noise(roots * (1, 0.3, 1), 0.012)  # darker underneath
    colours = (np.repeat(tone, rows * 2) * (0.85 + 0.2 * along))[:, None] * np.ones(3)
    return replace(
        cards,
        positions=np.stack(edges, axis=1).reshape(-1, 3),
        normals=np.stack(normals, axis=1).reshape(-1, 3),
        uvs=in_tuft(growth.tuft, across, along),
        colours=colours,
        material="hair",
    )


def in_tuft(name: str, across: Floats, along: Floats) -> Floats:
    return np.column_stack([(list(TUFTS).index(name) + across) / len(TUFTS), along])
