import os
import pickle
from dataclasses import replace

import numpy as np
import pytest

from vrguide import cache
from vrguide.assets.model import Material, Mesh, Model, Node, Primitive, Texture
from vrguide.prepared import Prepared, fingerprint, label


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "cache"))


def model(height=1.0, image=b"wool"):
    positions = np.array([[0, 0, 0], [1, 0, 0], [0, height, 0]], np.float32)
    material = Material("cloth", colour_map=Texture(image))
    part = Primitive(positions, np.array([[0, 1, 2]]), material, uvs=(positions[:, :2], np.zeros((0, 2))))
    return Model((Node("sail", mesh=0),), (Mesh("sail", (part,)),))


def models():
    return Prepared("trial", "vrguide.assets")


def never():
    raise AssertionError("it was made again")


def test_a_result_comes_back_whole_at_the_next_start():
    models().named("sail", model)
    again = models().named("sail", never)
    (part,), (original,) = again.meshes[0].primitives, model().meshes[0].primitives
    assert (again.nodes, part.material) == (model().nodes, original.material)
    assert part.uvs[0].tolist() == [[0, 0], [1, 0], [0, 1]]
    assert (part.uvs[1].shape, part.positions.dtype) == ((0, 2), np.float32)
    assert part.positions.flags.writeable  # or numba would compile its kernels a second time
    assert fingerprint(again) == fingerprint(model())


def test_any_change_of_content_changes_the_fingerprint():
    numbers, moved = np.zeros(4, np.float32), replace(model(), nodes=(Node("sail", mesh=0, solid=False),))
    values = [model(), model(1.001), model(image=b"silk"), moved, ((1,), 2), ((1, 2),), (12,), ("12",)]
    values += [numbers, numbers.reshape(2, 2), numbers.view(np.int32)]
    assert len(set(map(fingerprint, values))) == len(values)


def test_a_label_stands_for_a_part_but_not_for_an_edited_copy():
    sail = model()
    label(sail.meshes, "sail.glb")
    assert fingerprint(sail) != fingerprint(replace(sail, meshes=(replace(sail.meshes[0], primitives=()),)))


def test_other_code_makes_it_afresh():
    assert Prepared("trial", "vrguide.space").named("a", lambda: 1) == 1
    assert Prepared("trial", "vrguide.files").named("a", lambda: 2) == 2


def test_a_damaged_entry_is_made_again():
    models().named("sail", model)
    (entry,) = (cache.cache_folder() / "trial").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"wool", b"wood"))
    assert fingerprint(models().named("sail", model)) == fingerprint(model())
    models().named("sail", never)


def test_an_entry_can_call_nothing(tmp_path):
    class Intruder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    cache.store("trial", models().key("sail"), pickle.dumps(Intruder()))
    assert models().named("sail", lambda: "afresh") == "afresh"
    assert not (tmp_path / "made").exists()


def test_a_site_that_overfills_the_cache_keeps_what_fits(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for expected in (["a", "b", "c"], ["c"], ["c"]):
        made, start = [], models()
        for name in "abc":
            start.named(name, lambda name=name, made=made: made.append(name) or bytes(1000))
        assert made == expected
