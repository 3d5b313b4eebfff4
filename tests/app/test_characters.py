from dataclasses import replace

import pytest

from tests.body.mannequin import mannequin
from tests.site.samples import yard_site
from vrguide.app import characters
from vrguide.app.loading import find_site
from vrguide.prepared import fingerprint


@pytest.fixture
def fitted(tmp_path, monkeypatch):
    """Fits a model as the guide, with every skeleton kept in a cache of the test's own."""
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(characters, "_WORTH_KEEPING", 0)
    site, _ = find_site(str(yard_site(tmp_path)))

    def fit(model):
        drawn, skeletons = characters.make_characters(
            site, {f.model: model for f in site.fittings().values()}
        )
        return next(iter(drawn.values())), replace(next(iter(skeletons.values())), clips=())

    return fit


def test_a_skeleton_comes_back_whole_from_the_cache(fitted, monkeypatch):
    model = mannequin()
    first = fitted(model)
    monkeypatch.delattr(characters, "fit")
    drawn, skeleton = fitted(model)
    assert fingerprint((drawn, skeleton)) == fingerprint(first)
    assert (drawn.meshes, type(skeleton.bulk)) == (model.meshes, type(first[1].bulk))


def test_an_edited_model_is_fitted_afresh(fitted):
    model = mannequin()
    nodes = tuple(
        node if node.parent is not None else replace(node, scale=(1.1,) * 3) for node in model.nodes
    )
    assert fitted(model)[1].leg * 1.1 == pytest.approx(fitted(replace(model, nodes=nodes))[1].leg)
