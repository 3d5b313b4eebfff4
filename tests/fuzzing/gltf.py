"""glTF and VRM files, packed or plain, whose models are then measured, played and written."""

import base64
import copy
import json
import struct
from contextlib import suppress

from tests.assets.test_compression import with_draco, with_meshopt
from tests.assets.test_gltf import ODD_VALUES, as_json, bare, data_uri, everything, paths_in, use
from tests.fuzzing.changes import vocabulary
from vrguide.assets.gltf_reader import parse_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.errors import InputError

LONGEST = 12_000
WORDS = [word.decode() for word in vocabulary("vrguide/assets/gltf_*.py", "vrguide/assets/vrm.py")]
VALUES = [*ODD_VALUES, 4, 5, 6, 1e-30, 1e12, -1e12, 5120, 5121, 5123, 5126, 65536, "\ud800", "\0", "a" * 300]
VALUES += [[value] * length for value in (0, 1e12, 1e-30) for length in (2, 3, 4, 16)]
VRM = {
    "VRM": {
        "humanoid": {"humanBones": [{"bone": "leftThumbProximal", "node": 1}]},
        "blendShapeMaster": {"blendShapeGroups": [{"presetName": "a", "binds": [{"mesh": 0, "index": 0}]}]},
    },
    "VRMC_vrm": {
        "humanoid": {"humanBones": {"hips": {"node": 0}}},
        "expressions": {"preset": {"aa": {"morphTargetBinds": [{"node": 3, "index": 0, "weight": 1}]}}},
    },
}


def seeds(_):
    whole = as_json(everything())
    changes = {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}
    sparse = bare(bytes(48), {"count": 4, "sparse": changes}, {"byteStride": 12}, mode=5)
    sparse["nodes"][0]["matrix"] = [2, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 2, 3, 1]
    documents = [whole, whole | {"extensions": whole["extensions"] | VRM}, sparse]
    return [write_glb(everything()), with_draco(), with_meshopt(), *map(written, documents)]


def written(document):
    return json.dumps(document, separators=(",", ":")).encode()


def changed(data, chance):
    try:
        document = json.loads(data)
        paths = paths_in(document)
        *steps, key = chance.choice(paths)
    except (ValueError, IndexError, RecursionError):
        return None
    holder, other = at(document, steps), copy.deepcopy(at(document, chance.choice(paths)))
    value = chance.choice([other, chance.choice(WORDS), *chance.sample(VALUES, 4)])
    match chance.randrange(6):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[chance.choice(WORDS)] = value
        case 1:
            holder.append(copy.deepcopy(holder[key]))
        case 2:
            damage_buffer(document, chance)
        case _:
            holder[key] = value
    return written(document)


def at(value, steps):
    return at(value[steps[0]], steps[1:]) if steps else value


def damage_buffer(document, chance):
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        buffer = document["buffers"][0]
        data = bytearray(base64.b64decode(buffer["uri"].partition(",")[2]))
        new = chance.choice([chance.randbytes(1), struct.pack("<f", chance.choice([0, -1, 1e12, 1e-40]))])
        start = chance.randrange(len(data)) // len(new) * len(new)
        data[start : start + len(new)] = new
        buffer["uri"] = data_uri(data)


def exercise(data, folder):
    try:
        model = parse_model(data, "model.gltf", folder)
    except InputError:
        return
    use(model)
    write_glb(model)
