"""A 3D model in memory. It follows glTF 2.0, with every accessor already decoded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from vrguide.space import NO_ROTATION, ORIGIN, Floats, Ints, Point, Quaternion

Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, slots=True)
class Texture:
    """One use of an image. `offset`, `rotation` and `scale` are those of KHR_texture_transform."""

    image: bytes = field(repr=False)  # an encoded PNG, JPEG or WebP file; equal bytes are stored once
    uv_set: int = 0
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    nearest: bool = False
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)


@dataclass(frozen=True, slots=True)
class Material:
    """Metallic-roughness, with linear colours. The fields from `foliage` on are kept in glTF `extras`."""

    name: str = ""
    colour: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 1.0
    roughness: float = 1.0
    emissive: Point = (0.0, 0.0, 0.0)  # may exceed 1 (KHR_materials_emissive_strength)
    colour_map: Texture | None = None
    metallic_roughness_map: Texture | None = None
    normal_map: Texture | None = None
    normal_scale: float = 1.0
    occlusion_map: Texture | None = None
    occlusion_strength: float = 1.0
    emissive_map: Texture | None = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    foliage: bool = False  # thin cards: light shines through, and back faces keep their normals
    casts_shadow: bool = True
    sway: float = 0.0  # metres that the wind moves a vertex at v = 0; one at v = 1 stays put
    flicker: float = 0.0  # 0 to 1: how much the emission wavers, like a flame's
    alpha_occludes: bool = False  # vertex alpha is the share of sky light that arrives, and not opacity
    scattering: float = 0.0  # 0 to 1: light spreads redly under the surface, as in skin


Swaps: TypeAlias = Mapping[str, Mapping[Material, Material]]  # by name, what takes the place of what


@dataclass(frozen=True, slots=True, eq=False)
class Morph:
    """One morph target of a primitive: offsets for the vertices that it moves."""

    vertices: Ints  # (K,) ascending
    positions: Floats  # (K, 3)
    normals: Floats | None = None  # (K, 3)


@dataclass(frozen=True, slots=True, eq=False)
class Primitive:
    """Triangles with one material. Without normals it is shaded flat."""

    positions: Floats  # (N, 3)
    triangles: Ints  # (T, 3), anticlockwise seen from the front
    material: Material = Material()
    normals: Floats | None = None  # (N, 3)
    uvs: tuple[Floats, ...] = ()  # (N, 2) for each set; v runs down the image
    colours: Floats | None = None  # (N, 4) linear
    joints: Ints | None = None  # (N, 4) places in the skin's list of joints
    weights: Floats | None = None  # (N, 4)
    morphs: tuple[Morph, ...] = ()  # none, or one for each of the mesh's `morph_names`


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Mesh:
    name: str
    primitives: tuple[Primitive, ...]
    morph_names: tuple[str, ...] = ()
    morph_weights: tuple[float, ...] = ()  # at rest; empty means all zero


@dataclass(frozen=True, slots=True)
class Light:
    """A point light (KHR_lights_punctual). The sun has an intensity of about 3 at any distance."""

    colour: Point
    intensity: float
    reach: float  # metres
    flicker: float = 0.0  # 0 to 1, as for a material; kept in glTF `extras`


@dataclass(frozen=True, slots=True)
class Node:
    """The fields from `visible` on are kept in glTF `extras`."""

    name: str = ""
    parent: int | None = None  # always earlier in the model's list
    translation: Point = ORIGIN
    rotation: Quaternion = NO_ROTATION
    scale: Point = (1.0, 1.0, 1.0)
    mesh: int | None = None
    skin: int | None = None
    light: Light | None = None
    visible: bool = True  # False for a shape that only collides
    solid: bool = True  # False lets people pass. Only OPAQUE materials ever collide
    landscape: bool = False  # ground, rock or plants: on site, the real ones show instead
    # Drawn while near <= distance < far, from the eye to the node's origin. Lower detail shrinks both limits,
    # so nodes that share an origin and meet at one limit are levels of detail of one thing.
    draw_range: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Skin:
    joints: tuple[int, ...]  # nodes
    joint_from_mesh: Floats  # (J, 4, 4) inverse bind matrices, for column vectors


@dataclass(frozen=True, slots=True, eq=False)
class Channel:
    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"]
    times: Floats  # (K,)
    values: Floats  # (K, width), or (K, 3, width) for CUBICSPLINE: in-tangent, value, out-tangent


@dataclass(frozen=True, slots=True, eq=False)
class Clip:
    name: str
    channels: tuple[Channel, ...]


@dataclass(frozen=True, slots=True)
class Expression:
    """One morph target's part in a VRM expression."""

    name: str
    morph: str
    weight: float


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    nodes: tuple[Node, ...]
    meshes: tuple[Mesh, ...]
    skins: tuple[Skin, ...] = ()
    clips: tuple[Clip, ...] = ()
    copyright: str = ""
    humanoid: tuple[tuple[str, int], ...] = ()  # a VRM's nodes by bone. This and the next are only read
    expressions: tuple[Expression, ...] = ()

    @property
    def morph_names(self) -> tuple[str, ...]:
        """Every mesh's morph names, once each, in order of first use."""
        return tuple(dict.fromkeys(name for mesh in self.meshes for name in mesh.morph_names))
