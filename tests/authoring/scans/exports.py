"""One textured quadrilateral, written as each format's specification has it: in centimetres, with Z up."""

import base64
import io
import struct
import zlib

import numpy as np
from PIL import Image

from vrguide.assets.gltf_reader import read_model
from vrguide.authoring.scans.conversion import convert
from vrguide.authoring.scans.job import Options

SHAPE = np.array([[0, 0, 0], [812.3, 0, 1.7], [812.3, 604.9, 3.1], [0, 604.9, 1.4]])
FAR = np.array([56_789_012.34, 703_245_678.91, 10_450.0])
UVS = np.array([[0.25, 0.25], [0.75, 0.25], [0.75, 0.75], [0.25, 0.75]])  # v runs up
COLOURS = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]], np.uint8)  # at the corners


def picture(kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(COLOURS[[[3, 2], [0, 1]]].repeat(16, 0).repeat(16, 1)).save(file, kind)
    return file.getvalue()


def _listed(values, between=" "):
    return between.join(map(repr, np.ravel(values).tolist()))


def obj(folder):
    (folder / "Bilder").mkdir()
    (folder / "Bilder" / "BRØNN 1.TIF").write_bytes(picture("TIFF"))
    library = "newmtl m\r\nKd 0 0 0\r\nmap_Kd C:\\Users\\kari\\brønn 1.tif\r\n"
    (folder / "my scan.mtl").write_bytes(library.encode("cp1252"))
    lines = ["mtllib My Scan.mtl", "o floor", *(f"v {_listed(p)}" for p in SHAPE + FAR)]
    lines += [*(f"vt {_listed(uv)}" for uv in UVS), "usemtl m", "f -4/1 -3/2 -2/3 -1/4", "l 1 3"]
    return "scan.OBJ", "\r\n".join(lines).encode("utf-8-sig")


def _ply_header(kind, vertex, face, comment=""):
    return (
        f"ply\nformat {kind} 1.0\n{comment}element vertex 4\n"
        + "".join(f"property {each}\n" for each in vertex)
        + f"element face 2\nproperty list uchar int vertex_indices\n{face}end_header\n"
    ).encode()


def ply_text(folder):
    """With colours at the vertices, and faces of two sizes."""
    vertex = ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"]
    rows = "".join(f"{_listed(p)} {_listed(c)}\n" for p, c in zip(SHAPE + FAR, COLOURS, strict=True))
    return "scan.ply", _ply_header("ascii", vertex, "") + f"{rows}4 0 1 2 3\n2 0 1\n".encode()


def ply_binary(folder):
    (folder / "atlas.png").write_bytes(picture())
    vertex, face = ["double x", "double y", "double z"], "property list uchar float texcoord\n"
    header = _ply_header("binary_big_endian", vertex, face, "comment TextureFile atlas.png\n")
    faces = [struct.pack(">B3iB6f", 3, *f, 6, *UVS[f].ravel()) for f in ([0, 1, 2], [0, 2, 3])]
    return "scan.ply", header + (SHAPE + FAR).astype(">f8").tobytes() + b"".join(faces)


def collada(folder, moved=0):
    def source(name, values, axes):
        params = "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
        return f"""<source id="{name}"><float_array id="{name}a" count="{values.size}">{_listed(values)}
        </float_array><technique_common><accessor source="#{name}a" count="4" stride="{len(axes)}">{params}
        </accessor></technique_common></source>"""

    text = f"""<?xml version="1.0"?>
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
    <library_images><image id="i"><data>{picture().hex()}</data></image></library_images>
    <library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert><diffuse>
    <texture texture="i" texcoord="uv"/></diffuse></lambert></technique></profile_COMMON></effect>
    </library_effects>
    <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
    <library_geometries><geometry id="g"><mesh>
    {source("p", SHAPE + FAR * (1 - moved), "XYZ")}{source("uv", UVS, "ST")}
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <lines count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2</p></lines>
    <triangles count="2" material="m"><input semantic="VERTEX" source="#v" offset="0"/>
    <input semantic="TEXCOORD" source="#uv" offset="0"/><p>0 1 2 0 2 3</p></triangles>
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s"><node id="floor" name="floor">
    <translate>{_listed(FAR * moved)}</translate><instance_geometry url="#g"><bind_material><technique_common>
    <instance_material symbol="m" target="#m"/></technique_common></bind_material></instance_geometry>
    </node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""
    return "scan.dae", text.encode()


def collada_with_a_far_node(folder):
    return collada(folder, moved=1)


def _fbx_records(moved, separator):
    def settings(*rows):
        return "Properties70", [], [("P", list(row), []) for row in rows]

    def named(kind, number, name, sort, *children):
        return kind, [number, separator(kind, name), sort], list(children)

    def leaves(**values):
        return [(name, [value], []) for name, value in values.items()]

    axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0}
    rows = [(name, "int", "Integer", "", value) for name, value in axes.items()]
    uvs = leaves(MappingInformationType="ByPolygonVertex", ReferenceInformationType="Direct", UV=UVS)
    one = leaves(
        MappingInformationType="AllSame", ReferenceInformationType="IndexToDirect", Materials=np.int32([0])
    )
    layers = [
        ("LayerElement", [], leaves(Type=f"LayerElement{kind}", TypedIndex=0)) for kind in ("UV", "Material")
    ]
    mesh = leaves(Vertices=SHAPE + FAR * (1 - moved), PolygonVertexIndex=np.int32([0, 1, 2, -4]))
    mesh += [("LayerElementUV", [0], uvs), ("LayerElementMaterial", [0], one), ("Layer", [0], layers)]
    place = ("Lcl Translation", "Lcl Translation", "", "A", *(FAR * moved).tolist())
    objects = [
        named("Geometry", 1, "floor", "Mesh", *mesh),
        named("Model", 2, "floor", "Mesh", settings(place)),
        named("Material", 3, "m", "", settings()),
        named("Texture", 4, "t", "", *leaves(RelativeFilename="D:\\atlas.png")),
        named("Video", 5, "v", "Clip", *leaves(RelativeFilename="D:\\atlas.png", Content=picture())),
    ]
    links = [["OO", 2, 0], ["OO", 1, 2], ["OO", 3, 2], ["OP", 4, 3, "DiffuseColor"], ["OO", 5, 4]]
    return [
        ("FBXHeaderExtension", [], leaves(FBXVersion=7400)),
        ("GlobalSettings", [], [settings(*rows, ("UnitScaleFactor", "double", "Number", "", 1.0))]),
        ("Objects", [], objects),
        ("Connections", [], [("C", link, []) for link in links]),
    ]


def fbx_text(folder):
    def value(given):
        if isinstance(given, np.ndarray):
            return f"*{given.size} {{\n a: {_listed(given, ',')}\n}}"
        if isinstance(given, bytes):
            return f', "{base64.b64encode(given).decode()}"'
        return f'"{given}"' if isinstance(given, str) else repr(given)

    def record(name, values, children):
        inner = "".join(record(*child) for child in children)
        block = f" {{\n{inner}}}" if children or not values else ""
        return f"{name}: {', '.join(map(value, values))}{block}\n"

    records = _fbx_records(1, lambda kind, name: f"{kind}::{name}")
    return "scan.fbx", "".join(record(*each) for each in records).encode()


def fbx_binary(folder):
    def value(given, wide):
        if isinstance(given, np.ndarray):
            packed = zlib.compress(given.tobytes())
            kind = b"d" if given.dtype == float else b"i"
            return struct.pack("<cIII", kind, given.size, 1, len(packed)) + packed
        if isinstance(given, str | bytes):
            kind, data = (b"S", given.encode()) if isinstance(given, str) else (b"R", given)
            return struct.pack("<cI", kind, len(data)) + data
        if isinstance(given, float):
            return struct.pack("<cd", b"D", given)
        return struct.pack("<cq", b"L", given) if wide else struct.pack("<ci", b"I", given)

    def records(rows, start):
        data = b""
        for name, values, children in rows:
            own = b"".join(value(each, name == "C" or (len(values) == 3)) for each in values)
            inside = start + len(data) + 13 + len(name) + len(own)
            inner = records(children, inside) if children or not values else b""
            head = struct.pack("<IIIB", inside + len(inner), len(values), len(own), len(name))
            data += head + name.encode() + own + inner
        return data + bytes(13)

    rows = _fbx_records(0, lambda kind, name: f"{name}\0\1{kind}")
    return "scan.fbx", b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400) + records(rows, 27)


EXPORTS = [obj, ply_text, ply_binary, collada, collada_with_a_far_node, fbx_text, fbx_binary]


def written(export, folder):
    name, data = export(folder)
    (folder / name).write_bytes(data)
    return folder / name


def imported(path, **options):
    """In this process: the report and the model."""
    target = path.parent / "site.glb"
    return convert(path, target, Options(**options), lambda step, share: None), read_model(target)


def drawn(model):
    return [
        p for n in model.nodes if n.visible and n.mesh is not None for p in model.meshes[n.mesh].primitives
    ]
