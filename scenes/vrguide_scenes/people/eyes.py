"""Eyeballs, each rigid on its own joint, the corners of their sockets, and lashes."""

from dataclasses import replace

import numpy as np
from scipy import spatial

from vrguide.assets.model import Material, Texture
from vrguide.space import Floats, unit
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.images import encode
from vrguide_scenes.people.canvas import scatter
from vrguide_scenes.people.figure import Figure
from vrguide_scenes.people.forms import around, loft
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.patch import Patch, blend_matrix
from vrguide_scenes.people.skeleton import bound_to

IRIS, PUPIL = 0.44, 0.175  # radii, as shares of the eyeball's
SIZE = 256
LASHES, LASH_WIDTH = 110, 0.00028
LASH_LENGTH = {"male": 0.005, "female": 0.0065}


def eyes(head: Head) -> list[Patch]:
    figure = head.figure
    away, turn = np.meshgrid(
        [0.001, 0.15, 0.3, 0.43, 0.6, 0.8, 1.05, 1.35, 1.7, 2.1], around(20), indexing="ij"
    )
    sphere = np.stack([np.sin(away) * np.cos(turn), np.sin(away) * np.sin(turn), np.cos(away)], axis=-1)
    # The cornea bulges in the normals only, so that it catches the light but never cuts a closing lid.
    normals = unit(sphere - np.array([0, 0, 0.35]) * (away < 0.4)[..., None]).reshape(-1, 3)
    uvs = sphere[..., :2].reshape(-1, 2) * (0.5, -0.5) + 0.5
    balls = [
        loft(figure.joints[name] + sphere * figure.eye_radius, bound_to(**{name: 1}))
        for name in ("leftEye", "rightEye")
    ]
    sockets = figure.base.triangles[head.regions["sockets"]]
    in_sight = (figure.base.positions[sockets, 2] > head.eye[2]).any(axis=1)
    return [
        *(replace(ball, normals=normals, uvs=uvs).made_of("eyes") for ball in balls),
        figure.base.only(sockets[in_sight]).made_of("mouth", (0.58, 0.35, 0.32)),
        _lashes(head, "helper-l-eyelashes-2", figure.joints["leftEye"]),
        _lashes(head, "helper-r-eyelashes-2", figure.joints["rightEye"]),
    ]


def _lashes(head: Head, group: str, eye: Floats) -> Patch:
    """One thin triangle each: a cut-out card, seen edge on as lashes are, filters to a row of blots."""
    guide, random = head.figure.group(group).subdivided(), head.figure.random(group)
    from_lid = spatial.KDTree(head.skin.positions)
    chosen, shares = scatter(
        guide, lambda points: smoothstep(0.0018, 0.0008, from_lid.query(points)[0]), LASHES, random
    )
    roots = np.einsum("nc,nck->nk", shares, guide.positions[guide.triangles[chosen]])
    outer = smoothstep(-0.012, 0.006, (roots[:, :1] - eye[0]) * np.sign(eye[0]))
    length = LASH_LENGTH[head.figure.person.sex] * (0.5 + 0.6 * outer) * random.uniform(0.7, 1.1, outer.shape)
    tips = roots + unit(unit(roots - eye) + random.normal((0, 0.2, 0.4), 0.1, roots.shape)) * length
    half = np.array([LASH_WIDTH / 2, 0, 0])
    points = np.stack([roots + half, tips, roots - half], axis=1).reshape(-1, 3)
    rooted = blend_matrix(guide.triangles[chosen], shares, len(guide.positions))[
        np.repeat(np.arange(LASHES), 3)
    ]
    lashes = guide.resampled(rooted, np.arange(len(points)).reshape(-1, 3))
    return replace(lashes, positions=points).made_of("mouth", np.array(head.figure.person.hair.colour) * 0.35)


def eye_material(figure: Figure) -> Material:
    down, across = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE * 2 - 1
    radius, angle = np.hypot(across, down), np.arctan2(down, across)
    fibres = figure.noise(np.dstack([np.cos(angle) * 11, np.sin(angle) * 11, radius * 5]), 1, 2)
    white = mix((0.68, 0.65, 0.63), (0.56, 0.42, 0.39), smoothstep(0.45, 1.0, radius + 0.05 * fibres))
    iris = mix((0.33, 0.28, 0.19), figure.person.complexion.iris, smoothstep(0.15, 0.27, radius))
    iris *= ((0.85 + 0.15 * fibres + 0.5 * down) * (1 - 0.6 * smoothstep(IRIS - 0.13, IRIS, radius)))[
        ..., None
    ]
    colour = mix(white, iris, smoothstep(IRIS + 0.03, IRIS - 0.01, radius))
    colour = mix(colour, (0.02, 0.02, 0.02), smoothstep(PUPIL + 0.015, PUPIL - 0.015, radius))
    # The upper lid follows the eye up and down, so its shadow can be painted on.
    colour *= (1 - 0.45 * smoothstep(0.05, -0.4, down - 0.3 * across**2))[..., None]
    return Material("eyes", metallic=0, roughness=0.16, scattering=0.4, colour_map=Texture(encode(colour)))
