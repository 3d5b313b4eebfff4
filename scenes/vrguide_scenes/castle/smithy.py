"""An open-fronted log house with forge, bellows and anvil."""

import numpy as np

from vrguide.assets.model import Light
from vrguide_scenes.castle import houses, plan, props
from vrguide_scenes.castle.builder import Builder
from vrguide_scenes.castle.outlines import array, circle, closed, rectangle, resample
from vrguide_scenes.castle.props import placed
from vrguide_scenes.castle.shapes import barrier, block, lathe, log, tube

SHED = plan.House(plan.SMITHY_CENTRE, plan.SMITHY_YAW_DEG, 5.8, 4.2, 9)
FORGE, ANVIL = (-1.1, 0.5), (0.4, 3.3)
ANVIL_YAW_DEG = -47  # the smith stands behind it, half turned from the visitor


def build_smithy(builder: Builder) -> None:
    half_length, half_width = SHED.length / 2, SHED.width / 2
    with builder.at((SHED.centre[0], 0, SHED.centre[1]), SHED.yaw_deg):
        houses.log_house(builder, SHED, open_front=True)
        for margin in -0.3, 0.35:
            x, z = half_length + margin, half_width + margin
            front = half_width + 0.4
            barrier(
                builder,
                [
                    (-half_length, 0, front),
                    (-x, 0, front),
                    (-x, 0, -z),
                    (x, 0, -z),
                    (x, 0, front),
                    (half_length, 0, front),
                ],
            )
        props.smoke(builder, (FORGE[0], houses.ridge_height(SHED) + 0.4, 0))
        with placed(builder, *FORGE, size=(1.9, 1.8)):
            _forge(builder)
        with placed(builder, -2.35, 0.6, size=(0.7, 1.6)):
            _bellows(builder)
        with placed(builder, *ANVIL, ANVIL_YAW_DEG, size=(0.6, 0.3)):
            _anvil(builder)
        with placed(builder, 1.4, -1.45, size=(2.3, 0.8)):
            _workbench(builder)
        with placed(builder, 1.85, 2.7, size=(0.7, 0.7)):
            props.barrel(builder, 0.52, 0.38, water=True)
        with placed(builder, -4.25, 1.7, size=(1.8, 0.8)):
            props.woodpile(builder, 9, 6)
        with placed(builder, 4.3, 2.6, 25, size=(1.2, 0.6)):
            _grindstone(builder)
        for x, z in (2.2, 0.2), (2.25, -0.45), (1.7, -0.4):
            with placed(builder, x, z, size=(0.5, 0.5)):
                props.sack(builder)
        for pattern, x in enumerate((-half_length, half_length)):
            with placed(builder, x, half_width + 0.62, size=(0.7, 0.3)), builder.at((0, 0.42, 0), 0, -15):
                props.shield(builder, pattern)
        with placed(builder, 2.45, 1.2):
            for z in np.arange(-0.5, 0.6, 0.22):
                props.spear(builder, (-0.1, 0, z), (0.28, 2.3, z * 1.2))


def _forge(builder: Builder) -> None:
    for course in range(4):
        for x, z in resample(closed(rectangle(-0.7, -0.6, 0.7, 0.6)), 0.47 if course % 2 else 0.62)[:-1]:
            size, askew = (0.5 if course % 2 else 0.6, 0.2, 0.44), (builder.between(-9, 9),)
            block(
                builder,
                "stone",
                (x, 0.1 + course * 0.2, z),
                size,
                builder.tint(0.4, 0.75),
                angles_deg=askew,
                bevel=0.03,
                skew=0.035,
            )
    block(builder, "stone", (0, 0.41, 0), (1.4, 0.8, 1.2), 0.05)
    for course in range(6):
        stones = 4 - course // 2
        for x in (np.arange(stones) - (stones - 1) / 2) * 0.4 + course % 2 * 0.08:
            block(
                builder,
                "stone",
                (x, 0.9 + course * 0.21, -0.62),
                (0.41, 0.22, 0.36),
                builder.tint(0.12, 0.3),
                bevel=0.03,
                skew=0.03,
            )
    with builder.at((0, 0.85, 0.1)):
        props.embers(builder, 0.48, 80)
        props.flames(builder, 0.42, 0.55, 6, 0.14)
        tube(builder, "iron", [(0.1, 0.05, 0.1), (0.55, 0.02, 0.95)], 0.012, 1, sides=4)
    builder.light("forge", (0, 1.4, 0.35), Light(props.FIRELIGHT, 3, 4.5, props.FLICKER))


def _bellows(builder: Builder) -> None:
    for x in -0.2, 0.2:
        log(builder, (x, 0, 0.35), (x, 0.75, 0.35), 0.045)
    log(builder, (0, 0, -0.4), (0, 0.78, -0.4), 0.045)
    with builder.at((0, 0.86, 0)):
        pleats = [
            (0, -0.12),
            (0.3, -0.12),
            *((0.3 - 0.05 * (fold % 2), fold * 0.05 - 0.1) for fold in range(7)),
            (0, 0.22),
        ]
        lathe(builder, "wool", (0, 0, 0.25), pleats, (0.12, 0.06, 0.03), 10)
        block(builder, "wood", (0, 0.2, 0.2), (0.4, 0.04, 0.8), 0.7, angles_deg=(0, -10), bevel=0.01)
        tube(builder, "wood", [(0, 0.26, 0.55), (0, 0.42, 1.15)], 0.022)
        tube(builder, "iron", [(0.1, 0, 0.1), (0.9, 0, -0.05)], [0.07, 0.025], 0.6)


def _hammer(builder: Builder) -> None:
    tube(builder, "wood", [(0, 0.025, 0), (0, 0.014, 0.32)], 0.014, 0.9)
    block(builder, "iron", (0, 0.025, 0), (0.13, 0.05, 0.05), 1, bevel=0.005)


def _anvil(builder: Builder) -> None:
    props.stump(builder, 0.54)
    for y, size in (0.57, (0.28, 0.07, 0.2)), (0.66, (0.18, 0.14, 0.13)), (0.77, (0.36, 0.1, 0.16)):
        block(builder, "iron", (0, y, 0), size, 1, bevel=0.011)
    tube(
        builder, "iron", [(0.17, 0.77, 0), (0.29, 0.78, 0), (0.42, 0.8, 0)], [0.05, 0.036, 0.004], 1, sides=8
    )


def _workbench(builder: Builder) -> None:
    props.table(builder, 2.2, 0.7, 0.86)
    block(builder, "wood", (0, 1.9, -0.44), (2.3, 0.08, 0.05), 0.9)
    for x in np.arange(-0.95, 1, 0.32):
        drop = builder.between(1.15, 1.35)
        for side in -1, 1:
            tube(
                builder,
                "iron",
                [(x + side * 0.05, drop, -0.4), (x - side * 0.025, 1.92, -0.4)],
                0.012,
                1,
                sides=4,
            )
    for x in -0.8, -0.5:
        with builder.at((x, 0.86, 0), builder.between(-30, 30)):
            _hammer(builder)
    for x in 0.3, 0.7:
        lathe(builder, "iron", (x, 0.86, 0.08), [(0.115, 0), (0.11, 0.08), (0.07, 0.17), (0, 0.23)], 1, 10)


def _grindstone(builder: Builder) -> None:
    tube(builder, "stone", [(0, 0.72, -0.05), (0, 0.72, 0.05)], 0.34, (1, 0.85, 0.68), sides=16, caps="stone")
    tube(
        builder,
        "iron",
        [(0, 0.72, -0.22), (0, 0.72, 0.3), (0.14, 0.6, 0.31), (0.14, 0.6, 0.45)],
        0.014,
        1,
        sides=4,
    )
    for z in -0.14, 0.14:
        block(builder, "wood", (0, 0.66, z), (1.1, 0.08, 0.07))
    for x, z in circle(4) @ array([(1, 1), (-1, 1)]):
        log(builder, (x * 0.55, 0, z * 0.28), (x * 0.42, 0.66, z * 0.14), 0.035)
