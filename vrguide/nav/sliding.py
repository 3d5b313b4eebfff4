"""Moves a walker over the grid, along its walls and edges. Compiled; the arrays are those of a `Grid`."""

import math

from vrguide.compiled import compiled
from vrguide.nav.grid import RADIUS
from vrguide.nav.spans import CELL
from vrguide.space import Floats, Ints


@compiled
def _side(east: int, south: int) -> int:
    """The place of that neighbour in `NEIGHBOURS`."""
    if east and south:
        return 4 + 2 * (east < 0) + (south < 0)
    return int(east < 0) if east else 2 + (south < 0)


@compiled
def room_at(
    points: Floats, links: Ints, clearance: Floats, node: int, x: float, z: float
) -> tuple[float, float, float]:
    """Clearance at a place in a node's cell, and its slope along x and z."""
    off_x, off_z = (x - points[node, 0]) / CELL, (z - points[node, 2]) / CELL
    east, south = (1 if off_x >= 0 else -1), (1 if off_z >= 0 else -1)
    beside, below = links[node, int(east < 0)], links[node, 2 + (south < 0)]
    beyond = links[node, _side(east, south)]
    across = clearance[beside] if beside >= 0 else 0.0
    down = clearance[below] if below >= 0 else 0.0
    corner = clearance[beyond] if beyond >= 0 else 0.0
    here, u, v = clearance[node], abs(off_x), abs(off_z)
    near, far = here + (across - here) * u, down + (corner - down) * u
    slope_x = ((across - here) * (1 - v) + (corner - down) * v) * east / CELL
    return near + (far - near) * v, slope_x, (far - near) * south / CELL


@compiled
def slide(
    points: Floats, links: Ints, clearance: Floats, node: int, x: float, z: float, east: float, south: float
) -> tuple[int, float, float]:
    """The node and place that he reaches. Each stride is less than a cell, and is pushed out of any wall."""
    strides = max(1, math.ceil(math.hypot(east, south) / (CELL / 2)))
    room = room_at(points, links, clearance, node, x, z)[0]
    for _ in range(strides):
        needed = min(RADIUS, room)  # one who starts too near a wall may still leave it
        new_x, new_z = x + east / strides, z + south / strides
        for _ in range(4):
            columns = math.floor((new_x - points[node, 0]) / CELL + 0.5)
            rows = math.floor((new_z - points[node, 2]) / CELL + 0.5)
            if abs(columns) > 1 or abs(rows) > 1:
                break
            other = links[node, _side(columns, rows)] if columns or rows else node
            if other < 0:
                break
            new_room, slope_x, slope_z = room_at(points, links, clearance, other, new_x, new_z)
            if new_room >= needed:
                node, x, z, room = other, new_x, new_z, new_room
                break
            steepness = math.hypot(slope_x, slope_z)
            if steepness < 0.2:
                break
            push = (RADIUS - new_room + 1e-4) / steepness**2
            new_x, new_z = new_x + slope_x * push, new_z + slope_z * push
    return node, x, z
