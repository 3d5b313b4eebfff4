import base64
import json

import meshopt
import numpy as np
import pytest
from DracoPy import decode, encode

from vrguide.assets.gltf_reader import parse_model
from vrguide.errors import InputError

POINTS = np.float32([[0, 0, 0], [2, 0, 0], [2, 3, 0], [0, 3, 1]])
UVS = POINTS[:, :2] / 4
TRIANGLES = np.uint32([[0, 1, 2], [0, 2, 3]])


def document(extension, data, views, primitive, accessors):
    shapes = [("VEC3", 5126, 4), ("VEC2", 5126, 4), ("SCALAR", 5125, 6)]
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "extensionsRequired": [extension],
            "buffers": [{"uri": f"data:;base64,{base64.b64encode(data).decode()}"}, {"byteLength": 104}],
            "bufferViews": views,
            "accessors": [
                {"type": shape, "componentType": kind, "count": count, **more}
                for (shape, kind, count), more in zip(shapes, accessors, strict=True)
            ],
            "meshes": [
                {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, **primitive}]}
            ],
        }
    ).encode()


def with_draco(cut=0):
    data = encode(POINTS, TRIANGLES, quantization_bits=16, tex_coord=UVS.astype(float))
    ids = {each["num_components"]: each["unique_id"] for each in decode(data).attributes}
    packed = {"bufferView": 0, "attributes": {"POSITION": ids[3], "TEXCOORD_0": ids[2]}}
    name, views = "KHR_draco_mesh_compression", [{"buffer": 0, "byteLength": len(data) - cut}]
    return document(name, data, views, {"extensions": {name: packed}}, [{}] * 3)


def with_meshopt(cut=0):
    name, data, views = "EXT_meshopt_compression", b"", []
    for values, mode, undone, stride in (
        (meshopt.encode_filter_exp(POINTS, 20), "ATTRIBUTES", "EXPONENTIAL", 12),
        (UVS, "ATTRIBUTES", "NONE", 8),
        (TRIANGLES.ravel(), "TRIANGLES", "NONE", 4),
    ):
        own = meshopt.encode_gltf_buffer(values, mode)
        packed = {"buffer": 0, "byteOffset": len(data), "byteLength": len(own) - cut, "count": len(values)}
        packed |= {"byteStride": stride, "mode": mode, "filter": undone}
        views.append({"buffer": 1, "byteLength": values.nbytes, "extensions": {name: packed}})
        data += own
    return document(name, data, views, {}, [{"bufferView": view} for view in range(3)])


@pytest.mark.parametrize("packed", [with_draco, with_meshopt])
def test_a_packed_mesh_reads_as_the_plain_one(packed):
    [primitive] = parse_model(packed(), "packed").meshes[0].primitives
    found = {frozenset(map(tuple, corners)) for corners in primitive.positions[primitive.triangles].round(3)}
    assert found == {frozenset(map(tuple, corners)) for corners in POINTS[TRIANGLES]}
    assert primitive.uvs[0] == pytest.approx(primitive.positions[:, :2] / 4, abs=1e-3)


@pytest.mark.parametrize("packed", [with_draco, with_meshopt])
def test_a_packed_mesh_that_is_cut_short_is_refused(packed):
    with pytest.raises(InputError, match="data is damaged"):
        parse_model(packed(cut=12), "packed")
