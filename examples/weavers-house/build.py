"""Stands in for a curator's own files: writes house.glb and texts.csv to the current folder.

The house is invented. Its floor is at y = 0, with the living room to the west and the workroom to the east.
"""

import math
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Light, Material, Mesh, Model, Node, Primitive, Texture
from vrguide.space import unit
from vrguide_scenes.castle import chattels, props
from vrguide_scenes.castle.builder import Builder
from vrguide_scenes.castle.layers import SCENERY
from vrguide_scenes.castle.materials import MATT
from vrguide_scenes.castle.outlines import closed, rectangle, resample
from vrguide_scenes.castle.shading import Obstacles
from vrguide_scenes.castle.shapes import block, lathe, log, obstacle, sheet, tube
from vrguide_scenes.castle.textures import cloth, elements, stone, timber

LENGTH, WIDTH, EAVES, RIDGE = 8.0, 4.0, 2.9, 5.1  # the first two from the middle
LOG = 0.29  # from one course to the next
PINE, WORN = (0.95, 0.87, 0.76), (0.45, 0.45, 0.47)
LAMPLIGHT = (1.0, 0.8, 0.56)


def wall(builder: Builder, half: float, openings: list[tuple[float, float, float]], *, gable: bool) -> None:
    """Along x. An opening is its middle, its sill and its top."""
    for y in np.arange(LOG / 2, RIDGE if gable else EAVES + LOG, LOG):
        end = half * min(1, (RIDGE + LOG - y) / (RIDGE - EAVES)) + 0.25
        gaps = [x + side for x, sill, top in openings if sill < y < top for side in (-0.85, 0.85)]
        for left, right in np.reshape([-end, *gaps, end], (-1, 2)):
            line = resample([(left, y, 0), (right, y, 0)], 0.7)
            tube(builder, "wood", line, 0.17, builder.tint(0.75) * PINE, sides=8, caps="endgrain")
    for x, sill, top in openings:
        for side in -0.85, 0.85:
            block(builder, "wood", (x + side, (sill + top) / 2, 0), (0.14, top - sill + 0.1, 0.4), 0.6)
        block(builder, "wood", (x, top, 0), (2.0, 0.16, 0.42), 0.6)
        if sill:
            block(builder, "wood", (x, sill, 0), (2.0, 0.12, 0.46), 0.6)
            block(builder, "daylight", (x, (sill + top) / 2, 0), (1.6, top - sill, 0.02), 1.0)
            for bar in -0.4, 0, 0.4:
                block(builder, "wood", (x + bar, (sill + top) / 2, 0), (0.045, top - sill, 0.08), 0.5)


def shell(builder: Builder) -> None:
    for z in np.arange(0.2 - WIDTH, WIDTH, 0.4):
        for x in np.arange(-LENGTH + z * 5 % 1 - 1, LENGTH, 1.0):
            block(
                builder,
                "wood",
                (x + 0.5, -0.04, z),
                (1.0, 0.08, 0.392),
                np.multiply(WORN, 1 + 0.2 * math.sin(z * 37)),
            )
    block(builder, "plain", (0, -0.1, 0), (2 * LENGTH, 0.1, 2 * WIDTH), 0.02)
    window = 1.16, 2.03
    for z, middles in (WIDTH, (-5.2, -1.9, 2.6, 5.8)), (-WIDTH, (1.9,)):
        with builder.at((0, 0, z)):
            wall(builder, LENGTH, [(x, *window) for x in middles], gable=False)
    for x, openings in (-LENGTH, []), (0, [(0.0, 0.0, 2.32)]), (LENGTH, []):
        with builder.at((x, 0, 0), 90):
            wall(builder, WIDTH, openings, gable=True)
    with builder.at((0.2 - LENGTH, 0, 1.8), 90):
        props.door(builder, 1.2, 2.1)
    pitch_deg, slope = math.degrees(math.atan2(RIDGE - EAVES, WIDTH)), math.hypot(RIDGE - EAVES, WIDTH) + 0.9
    for side in -1, 1:
        middle = (RIDGE + EAVES) / 2 + 0.2, side * (WIDTH + 0.5) / 2
        for x in np.arange(-LENGTH - 0.4, LENGTH + 0.5, 0.4):
            size, tilt = (0.41, 0.08, slope), (0, side * pitch_deg)
            block(builder, "wood", (x, *middle), size, builder.tint(0.6, 0.8) * PINE, angles_deg=tilt)
    for x in -6, -4, -2, 2, 4, 6:
        log(builder, (x, EAVES + 0.1, -WIDTH), (x, EAVES + 0.1, WIDTH), 0.12, PINE)
        for side in -1, 1:
            log(builder, (x, EAVES + 0.15, side * WIDTH), (x, RIDGE + 0.15, 0), 0.1, PINE)


def hanging(builder: Builder, material: str, width: float, height: float, colour: tuple[float, ...]) -> None:
    down, along = np.meshgrid(np.linspace(0, 1, 4), np.linspace(0, 1, int(width * 14)), indexing="ij")
    x = (along - 0.5) * width
    points = np.dstack([x, -down * height, (0.01 + 0.03 * down) * np.sin(x * 11)])
    repeats = width / height / 4 if material == "tapestry" else 1
    sheet(builder, material, points, np.dstack([along * repeats, down]), colour)
    log(builder, (-width / 2 - 0.1, 0, 0.02), (width / 2 + 0.1, 0, 0.02), 0.025, PINE)


def living_room(builder: Builder) -> None:
    with builder.at((-6.6, 0, -2.6)):
        for x, z in resample(closed(rectangle(-0.65, -0.65, 0.65, 0.65)), 0.44)[:-1]:
            block(
                builder,
                "stone",
                (x, 0.13, z),
                (0.42, 0.28, 0.42),
                builder.tint(0.5, 0.8),
                bevel=0.04,
                skew=0.03,
            )
        block(builder, "stone", (0, 0.06, 0), (1.3, 0.12, 1.3), 0.1)
        obstacle(builder, 1.7, 1.7)
        with builder.at((0, 0.12, 0)):
            props.fire(builder, 1.0)
        with builder.at((0, 0.75, 0)):
            props.cauldron(builder)
            tube(builder, "iron", [(0, 0.7, 0), (0, 2.9, 0)], 0.012, 0.5, sides=4)
        builder.light("hearth", (0.6, 0.9, 0.6), Light(props.FIRELIGHT, 3.5, 7, props.FLICKER))
    with builder.at((-4.6, 0, -3.4)):
        props.woodpile(builder, 6, 4)
    with builder.at((-2.1, 2.5, 0.22 - WIDTH)):
        hanging(builder, "tapestry", 3.2, 1.25, (1, 1, 1))
    with builder.at((-2.1, 0, 0.5 - WIDTH)):
        props.bench(builder, 2.6, PINE)
    with builder.at((-3.6, 0, WIDTH - 1.1)):
        props.table(builder, 3.0, 0.9, 0.78, PINE)
        for x in -0.9, 0, 0.8:
            bowl = [(0, 0), (0.07, 0), (0.14, 0.08), (0.125, 0.08), (0, 0.02)]
            lathe(builder, "wood", (x, 0.78, builder.between(-0.2, 0.2)), bowl, PINE)
        with builder.at((0, 0, 0.7)):
            props.bench(builder, 3.0, PINE)


def workroom(builder: Builder) -> None:
    with builder.at((LENGTH - 0.75, 0, -0.6), -90):
        chattels.loom(builder)
    for x, dye in (3.5, props.MADDER), (4.6, props.WELD), (5.7, props.WOAD):
        with builder.at((x, 0, 0.75 - WIDTH)):
            props.barrel(builder, 0.75, 0.42)
            lathe(builder, "plain", (0, 0, 0), [(0.37, 0.76), (0, 0.76)], np.multiply(dye, 0.6))
            with builder.at((0, 2.55, -0.45)):
                hanging(builder, "wool", 0.85, 1.45, dye)
    with builder.at((4.2, 0, WIDTH - 0.6)):
        props.chest(builder)
    for x, z in (7.2, 3.2), (6.5, 3.35), (7.3, 2.5):
        with builder.at((x, 0, z), x * 100):
            props.sack(builder)


def lamps(builder: Builder) -> None:
    for x in -4, 4:
        lathe(builder, "iron", (x, 2.45, 0), [(0, 0), (0.14, 0.03), (0.2, 0.1), (0, 0.08)], 0.5)
        for side in -0.18, 0.18:
            tube(builder, "iron", [(x, 2.55, side), (x, EAVES + 0.05, 0)], 0.006, 0.5, sides=3)
        with builder.at((x, 2.53, 0)), builder.layer(SCENERY):
            props.flames(builder, 0.12, 0.22, 3, 0)
        builder.light("lamp", (x, 2.3, 0), Light(LAMPLIGHT, 7, 9))
        builder.light("windows", (x, 1.9, WIDTH - 1.2), Light((0.8, 0.9, 1.0), 2, 6))


def materials() -> dict[str, Material]:
    def painted(painting) -> Material:
        normals = Texture(painting.normals) if painting.normals else None
        return replace(MATT, colour_map=Texture(painting.colour), normal_map=normals, double_sided=True)

    dressed, flame = painted(stone.dressed_stone()), Texture(elements.flame().colour, wrap=("clamp", "clamp"))
    veil = replace(MATT, alpha_mode="BLEND", alpha_occludes=False, double_sided=True, casts_shadow=False)
    return {
        "wood": painted(timber.wood()),
        "boards": painted(timber.boards()),
        "bark": painted(timber.birch_bark()),
        "endgrain": painted(timber.end_grain()),
        "wool": painted(cloth.wool()),
        "tapestry": painted(cloth.tapestry()),
        "stone": dressed,
        "iron": replace(dressed, colour=(0.42, 0.41, 0.43, 1), metallic=0.7, roughness=0.5),
        "daylight": replace(MATT, colour=(0, 0, 0, 1), emissive=(0.9, 1.0, 1.1)),
        "ember": replace(MATT, colour=(0.05, 0.01, 0, 1), emissive=(1.8, 0.24, 0.02), flicker=0.5),
        "flame": replace(
            veil, colour=(0, 0, 0, 1), colour_map=flame, emissive_map=flame, emissive=(3, 3, 3), flicker=0.5
        ),
    }


def house() -> Model:
    builder = Builder()
    for part in shell, living_room, workroom, lamps:
        part(builder)
    batches, painted = builder.batches(), materials()
    shading = [each for (layer, name), each in batches.items() if layer.visible and name != "flame"]
    obstacles = Obstacles(np.concatenate([each.positions[each.triangles] for each in shading]))
    for each in shading:  # indoors, only a part of the sky's light arrives, and less of it in corners
        each.colours[:, 3] = 0.25 + 0.3 * obstacles.openness(each.positions, unit(each.normals), 8)[1]
    nodes, meshes = [Node(name, translation=at, light=light) for name, at, light in builder.lights], []
    for (layer, name), each in batches.items():
        positions, normals, uvs, colours = (
            array.astype(np.float32) for array in (each.positions, unit(each.normals), each.uvs, each.colours)
        )
        material = replace(painted.get(name, MATT), name=name)
        primitive = Primitive(positions, each.triangles, material, normals, (uvs,), colours.clip(0, 1))
        nodes.append(Node(name, mesh=len(meshes), visible=layer.visible, solid=layer.solid))
        meshes.append(Mesh(name, (primitive,)))
    return Model(tuple(nodes), tuple(meshes))


if __name__ == "__main__":
    if there := [name for name in ("house.glb", "texts.csv") if Path(name).exists()]:
        sys.exit(f"{there[0]} is here already. Run this in an empty folder.")
    Path("house.glb").write_bytes(write_glb(house()))
    shutil.copy(Path(__file__).with_name("texts.csv"), "texts.csv")
    print("Wrote house.glb and texts.csv.")
