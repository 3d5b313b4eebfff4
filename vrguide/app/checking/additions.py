"""What is wrong with a site's objects and evidence labels, which only its models can show."""

from collections.abc import Iterator

from vrguide.app.loading import Premises
from vrguide.errors import suggest
from vrguide.site.evidence import matches
from vrguide.site.problems import Problem

_SIZES = (0.01, 150.0)  # metres: a smaller or a larger object is most likely in another unit


def object_problems(premises: Premises) -> Iterator[Problem]:
    site, ground = premises.venue.site, premises.venue.ground
    for name, each in site.objects.items():
        if each.model not in premises.objects:
            continue
        place, size = f"{site.file}, objects.{name}", premises.objects[each.model].size
        if not _SIZES[0] <= (length := max(size) * each.scale) <= _SIZES[1]:
            remedy = "If its model is not in metres, give it a scale, such as 0.01 for centimetres."
            yield Problem(place, f"it is {length:.3g} m long", remedy, "warning")
        floor, top = ground.height(each.position), each.position[1] + size[1] * each.scale
        if floor is not None and top < floor - 0.01 and not each.movable:
            yield Problem(place, "it lies under the ground", f"Raise it to {floor:.2f}.", "warning")


def label_problems(premises: Premises) -> Iterator[Problem]:
    """A label that is for several periods need not fit each of them."""
    site, model = premises.venue.site, premises.scenery
    if model is None:
        return
    nodes = {node.name for node in model.nodes if node.name}
    materials = {part.material.name for mesh in model.meshes for part in mesh.primitives} - {""}
    for number, part in enumerate(site.evidence.parts, 1):
        if list(part.periods or site.periods) != [premises.period]:
            continue
        for key, patterns, names in (("nodes", part.nodes, nodes), ("materials", part.materials, materials)):
            for pattern in (each for each in patterns if not any(matches(name, [each]) for name in names)):
                remedy = suggest(pattern, sorted(names)) if names else "Use an outline instead."
                cause = f'none of the model\'s {key} is called "{pattern}"'
                yield Problem(f"{site.file}, evidence[{number}].{key}", cause, remedy, "warning")
