"""Parts back into a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrguide.assets.model import Material, Mesh, Model, Node, Primitive
from vrguide.assets.placement import model_from_nodes, split_matrix
from vrguide.authoring.scans.source import Part, Source
from vrguide.site.scan import Scan
from vrguide.space import ORIGIN, Floats


def site_from_model(scan: Scan) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = scan.linear, scan.to_site(ORIGIN)
    return matrix


def assembled(parts: list[Part], source: Source, scan: Scan) -> Model:
    """A node for each thing, under its name, and the lights of a glTF."""
    things: dict[int, tuple[Node, list[Primitive]]] = {}
    for part in parts:
        things.setdefault(id(part.node), (part.node, []))[1].append(part.primitive)
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    for node, primitives in things.values():
        nodes.append(
            Node(
                node.name, mesh=len(meshes), visible=node.visible, solid=node.solid, landscape=node.landscape
            )
        )
        meshes.append(Mesh(node.name, tuple(primitives)))
    if source.whole is None:
        return Model(tuple(nodes), tuple(meshes))
    for node, matrix in zip(source.whole.nodes, model_from_nodes(source.whole), strict=True):
        if node.light:
            nodes.append(
                Node(node.name, None, split_matrix(site_from_model(scan) @ matrix)[0], light=node.light)
            )
    return Model(tuple(nodes), tuple(meshes), copyright=source.whole.copyright)


def under_one_root(model: Model, scan: Scan, added: Sequence[Part] = ()) -> Model:
    """Moved into the site with its tree, instances and skins as they are. `added` is there already."""
    root = Node("model", None, *split_matrix(site_from_model(scan)))
    nodes = [replace(node, parent=0 if node.parent is None else node.parent + 1) for node in model.nodes]
    skins = [replace(skin, joints=tuple(joint + 1 for joint in skin.joints)) for skin in model.skins]
    nodes += [replace(part.node, mesh=number) for number, part in enumerate(added, len(model.meshes))]
    meshes = (*model.meshes, *(Mesh(part.node.name, (part.primitive,)) for part in added))
    return replace(model, nodes=(root, *nodes), meshes=meshes, skins=tuple(skins), clips=())


def with_materials(model: Model, materials: dict[Material, Material]) -> Model:
    def changed(mesh: Mesh) -> Mesh:
        primitives = (
            replace(each, material=materials.get(each.material, each.material)) for each in mesh.primitives
        )
        return replace(mesh, primitives=tuple(primitives))

    return replace(model, meshes=tuple(map(changed, model.meshes)))
