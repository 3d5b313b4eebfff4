"""A clip of any humanoid skeleton, as turns of our bones from the T-pose."""

import math
from dataclasses import dataclass

import numpy as np

from vrguide.assets.clips import clip_duration, sample_clip, sample_often
from vrguide.assets.model import Clip, Model
from vrguide.assets.placement import model_from_nodes, rest_posture
from vrguide.body import bones
from vrguide.body.animation.turns import from_matrices
from vrguide.body.rigs.armature import Armature
from vrguide.body.rigs.fitting import not_standing
from vrguide.body.rigs.mapping import map_bones
from vrguide.body.rigs.upright import SQUARE, leg_length, stands, upright_from_model
from vrguide.body.tpose import likely_positions, rest_from_tpose
from vrguide.errors import InputError
from vrguide.site.figures import LONGEST_CLIP, ClipEntry
from vrguide.space import Bools, Floats, rotation_matrices, unit

RATE = 60  # frames a second, at least
STILL_SECONDS = 2.0  # for which a single pose is shown
T_POSE_JUMP = 0.25  # legs that a hand moves from a first frame that only shows the T-pose
T_POSE_SECONDS = 0.05


@dataclass(frozen=True, slots=True, eq=False)
class Capture:
    """F frames, evenly spaced, with +Y up."""

    entry: ClipEntry
    seconds: float
    turns: Floats  # (F, B, 4) in the clip's space. A bone that it lacks turns with its parent
    pelvis: Floats  # (F, 3) between the hip joints, in lengths of the leg
    present: Bools  # (B,)


def capture(model: Model, clip: Clip, entry: ClipEntry) -> Capture:
    rest = model_from_nodes(model)
    nodes = map_bones(model, Armature(model, rest), entry.place, dict(entry.bones)).nodes
    opening = model_from_nodes(model, sample_clip(model, clip, 0.0))
    second = _after_t_pose(model, clip, nodes, opening)
    # Some skeletons fold up at rest, and stand only in their first frame.
    reference = opening if second or not stands(_places(rest, nodes)) else rest
    if not stands(at := _places(reference, nodes)):
        raise not_standing(entry.place)
    upright, leg = upright_from_model(at), leg_length(at)
    present = np.array([name in nodes and "Twist" not in name for name in bones.NAMES])
    floor = (0, (upright @ at["leftFoot"])[1] - 0.09 * leg, 0)
    rest_turns = rest_from_tpose(likely_positions({b: upright @ p - floor for b, p in at.items()}), present)

    times, seconds = _times(clip, entry, second)
    moving = _matrices(model, clip, times, set(nodes.values()))
    pelvis = (moving[nodes["leftUpperLeg"]] + moving[nodes["rightUpperLeg"]])[:, :3, 3] / 2
    level = _level(upright, pelvis / leg, moving[nodes["head"]][:, :3, 3] - pelvis)
    turns = np.empty((len(times), len(bones.NAMES), 4))
    for bone, name in enumerate(bones.NAMES):
        if present[bone]:
            node_from_bone = np.linalg.pinv(reference[nodes[name], :3, :3]) @ upright.T @ rest_turns[bone]
            turns[:, bone] = from_matrices(level @ moving[nodes[name]][:, :3, :3] @ node_from_bone)
        else:
            turns[:, bone] = turns[:, bones.PARENTS[bone]]
    return Capture(entry, seconds, turns, pelvis @ level.T / leg, present)


def _places(matrices: Floats, nodes: dict[str, int]) -> dict[str, Floats]:
    return {bone: matrices[node, :3, 3] for bone, node in nodes.items()}


def _after_t_pose(model: Model, clip: Clip, nodes: dict[str, int], opening: Floats) -> float:
    """The time of the second frame, if the first only shows the T-pose, as in CMU's files; else 0."""
    second = min((float(c.times[1]) for c in clip.channels if len(c.times) > 2), default=math.inf)
    if second > T_POSE_SECONDS or not stands(at := _places(opening, nodes)):
        return 0.0
    then = _places(model_from_nodes(model, sample_clip(model, clip, second)), nodes)
    jump = np.linalg.norm((then["leftHand"] - then["hips"]) - (at["leftHand"] - at["hips"]))
    return second if jump > T_POSE_JUMP * leg_length(at) else 0.0


def _times(clip: Clip, entry: ClipEntry, earliest: float) -> tuple[Floats, float]:
    whole = clip_duration(clip)
    first, last = max(entry.span[0], earliest), min(entry.span[1], whole)
    if late := [time for time in (first, *(time for _, time in entry.points)) if time > whole + 1 / RATE]:
        raise InputError(
            entry.place, f"the clip ends at {whole:.2f} s, before {late[0]:g} s", "Correct that."
        )
    if last - first > LONGEST_CLIP:
        remedy = "Declare the clip with `from` and `to`, or shorten it."
        raise InputError(entry.place, f"the clip is longer than {LONGEST_CLIP:g} s", remedy)
    if last - first < 3 / RATE:
        return np.full(RATE, first), STILL_SECONDS
    return np.linspace(first, last, math.ceil((last - first) * RATE) + 1), last - first


def _matrices(model: Model, clip: Clip, times: Floats, wanted: set[int]) -> dict[int, Floats]:
    """(F, 4, 4) `model_from_node` for the wanted nodes and those above them."""
    needed = set(wanted)
    for node in reversed(range(len(model.nodes))):
        if node in needed and (parent := model.nodes[node].parent) is not None:
            needed.add(parent)
    rest, channels = rest_posture(model), {(c.node, str(c.path)): c for c in clip.channels}
    found: dict[int, Floats] = {}
    for node in sorted(needed):
        translation, rotation, scale = (
            sample_often(channels[node, path], times) if (node, path) in channels else resting[node]
            for path, resting in (
                ("translation", rest.translations),
                ("rotation", rest.rotations),
                ("scale", rest.scales),
            )
        )
        local = np.tile(np.eye(4), (len(times), 1, 1))
        local[:, :3, :3], local[:, :3, 3] = rotation_matrices(rotation) * scale[..., None, :], translation
        parent = model.nodes[node].parent
        found[node] = local if parent is None else found[parent] @ local
    return found


def _level(upright: Floats, pelvis: Floats, trunk: Floats) -> Floats:
    """What turns the clip's space to +Y up. That is the rest pose's up, unless he moves with his pelvis a
    leg's length up another axis and his trunk along it, as in a Z-up recording on a Y-up skeleton."""
    height, direction = np.median(pelvis, axis=0), unit(trunk).mean(axis=0)
    for axis, level in ((1, np.eye(3)), (2, np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]))):
        if direction[axis] > math.cos(SQUARE) > upright[1, axis] and 0.8 < height[axis] < 1.3:
            return level
    return upright
