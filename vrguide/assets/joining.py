"""Several models as one."""

from collections.abc import Iterable
from dataclasses import replace

from vrguide.assets.model import Model, Node, Skin


def with_parts(model: Model, parts: Iterable[tuple[Node, Model]]) -> Model:
    """Hangs each part under its new root node. A root that is not solid makes all of its part so.

    Parts that are one and the same model share its meshes. They stay at rest: their clips are left out.
    """
    nodes, meshes, skins = list(model.nodes), list(model.meshes), list(model.skins)
    first_meshes: dict[Model, int] = {}
    for root, part in parts:
        if part not in first_meshes:
            first_meshes[part] = len(meshes)
            meshes += part.meshes
        top = len(nodes)
        nodes.append(root)
        nodes += [
            replace(
                node,
                parent=top if node.parent is None else top + 1 + node.parent,
                mesh=None if node.mesh is None else first_meshes[part] + node.mesh,
                skin=None if node.skin is None else len(skins) + node.skin,
                solid=node.solid and root.solid,
            )
            for node in part.nodes
        ]
        skins += [Skin(tuple(top + 1 + j for j in skin.joints), skin.joint_from_mesh) for skin in part.skins]
    return replace(model, nodes=tuple(nodes), meshes=tuple(meshes), skins=tuple(skins))
