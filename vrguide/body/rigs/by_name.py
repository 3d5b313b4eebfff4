"""Finds the limbs and the head by what rigging tools call them."""

from vrguide.body.rigs.armature import SIDES, Armature, vocabulary

_CONTROLS = {"ik", "fk", "mch", "org", "ctrl", "target", "pole", "sec"}


def named_bones(armature: Armature, known: dict[str, int]) -> dict[str, int]:
    """`known`, with those added that names tell."""
    found = dict(known)
    wanted = [(side + bone, side, stems) for side in SIDES for bone, stems in vocabulary()["limbs"].items()]
    for bone, side, stems in (*wanted, ("head", "", vocabulary()["trunk"]["head"])):
        order, taken = stems.split(), set(found.values())
        ranked = [
            (_rank(armature, joint, order.index(label.stem)), joint)
            for joint, label in armature.labels.items()
            if label.side == side and label.stem in order and joint not in taken
        ]
        if ranked and bone not in found:
            found[bone] = min(ranked)[1]
    return found


def _rank(armature: Armature, joint: int, meaning: int) -> tuple[bool, int, bool, int]:
    """An animator's controls repeat the names of the joints that carry the skin."""
    is_control = not _CONTROLS.isdisjoint(armature.labels[joint].words)
    carries = not armature.weighted.isdisjoint([joint, *armature.below(joint)])
    return is_control, meaning, not carries, len(armature.line(joint))
