"""The skin that shows, painted: an outdoor complexion with pores, lines, brows and the roots of the hair."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import spatial

from vrguide.assets.model import Material, Texture
from vrguide.space import Floats
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.images import encode
from vrguide_scenes.people import source
from vrguide_scenes.people.canvas import FINE, Canvas, blurred
from vrguide_scenes.people.drape import TRUNK_REACH, Drape
from vrguide_scenes.people.figure import Figure, mirrored
from vrguide_scenes.people.forms import spline
from vrguide_scenes.people.garments import sleeve_end
from vrguide_scenes.people.hair import average_colour
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.occlusion import Occluder
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.skeleton import FINGERS, INDEX

FACE_SIZE, LIMB_SIZE = 768, 512
# Tints multiply the sRGB colour of the skin, so that they suit any complexion.
FLUSH, TAN, SHADOW, LIP = (1.02, 0.82, 0.82), (0.82, 0.76, 0.71), (0.76, 0.73, 0.78), (0.88, 0.74, 0.78)
SOOT, CREASE, NAIL, LASH_LINE = (0.5, 0.53, 0.57), (0.8, 0.68, 0.66), (1.1, 1.1, 1.2), (0.4, 0.36, 0.36)
FRECKLE, STUBBLE, LID = (0.76, 0.68, 0.6), (0.72, 0.77, 0.82), (0.97, 0.99, 1.04)
SHADE_COLOUR = np.array([0.27, 0.23, 0.19], np.float32)  # skin in shade stays redder: light scatters in it


def face_canvas(head: Head) -> Canvas:
    base, showing = head.figure.base, head.regions["head"]
    if head.figure.person.outfit.headwear == "helmet":
        below_brim = base.positions[:, 1] < head.brim(base.positions) + 0.01
        showing = showing & below_brim[base.triangles].any(axis=1)
    return Canvas(base, showing, FACE_SIZE, focus=head.nose)


def limb_canvas(head: Head, drape: Drape) -> Canvas:
    """The hands, and the arms and neck to a little way under the clothes."""
    base, outfit = head.figure.base, head.figure.person.outfit
    past_cuff = drape.sleeve(base.positions) > sleeve_end(outfit) - 0.15
    arms = past_cuff & (np.abs(base.positions[:, 0]) > TRUNK_REACH)
    neck = drape.below_neckline(base.positions) < (0.005 if outfit.hood else 0.016)
    bare = (arms | neck)[base.triangles].any(axis=1)
    return Canvas(base, bare & ~np.any(list(head.regions.values()), axis=0), LIMB_SIZE)


def tucked_in(limbs: Patch, drape: Drape) -> Patch:
    """The skin under the collar is sunk, so that it cannot come through."""
    under = smoothstep(0.003, 0.014, drape.below_neckline(limbs.positions))
    depth = 0.007 * under * (np.abs(limbs.positions[:, 0]) < drape.figure.joints["leftUpperArm"][0])
    return replace(limbs, positions=limbs.positions - limbs.normals * depth[:, None])


def paint_face(canvas: Canvas, head: Head, occluder: Occluder) -> tuple[Patch, Material]:
    person, points, random = head.figure.person, canvas.points, head.figure.random("face")
    colour, lips = _complexion(canvas, head.figure, occluder), source.mask("lips", canvas.source_uvs)
    _colour_features(colour, canvas, head, lips)
    roots = np.max(
        [0.7 * head.beard(points) ** 1.5, 0.95 * head.scalp(points) ** 3, 0.3 * head.brows(points)], axis=0
    )
    colour = mix(colour, average_colour(person.hair) * 0.68, roots)

    # Texels grow larger away from the nose, and pores there would look like scales.
    coarseness = 0.55 + 0.55 * person.complexion.weathered
    pores = canvas.image(coarseness * (0.25 + 0.75 * _spot(points, head.nose, 0.09)))
    image, heights = _with_pores(canvas.image(colour), pores, random)
    lines = canvas.grooves(canvas.seen_from_the_front(_lines(head, random), head.eye[2] - 0.025))
    depth = min(1.5 * person.aged**1.2 * (0.6 + 0.6 * person.complexion.weathered), 1.2)
    _tint(image, CREASE, lines * 0.65 * depth)
    heights -= lines * 3.5 * depth
    heights -= _weather(image, canvas, head, lips, random)
    _draw_hairs(image, canvas, head, random)

    forehead = _spot(points, np.add(head.eye, (-head.eye[0], 0.04, 0.02)), 0.035)
    oily = np.minimum(_spot(points, head.nose, (0.02, 0.04, 0.04)) + forehead + 0.4 * lips, 1)
    roughness = canvas.image(0.56 - 0.12 * oily - 0.08 * lips + 0.35 * roots)[::4, ::4]
    rough_map = Texture(encode(np.dstack([np.ones_like(roughness), roughness, np.zeros_like(roughness)])))
    material = replace(_material("face", image, heights), roughness=1, metallic_roughness_map=rough_map)
    return canvas.patch.made_of("face"), material


def _colour_features(colour: Floats, canvas: Canvas, head: Head, lips: Floats) -> None:
    folded = mirrored(canvas.points)
    from_eye = folded - head.eye
    cheeks, nose = _spot(from_eye, (0.016, -0.03, 0.01), (0.024, 0.018, 0.04)), _spot(folded, head.nose, 0.02)
    _tint(colour, FLUSH, 0.6 * cheeks + 0.45 * nose + 0.5 * source.mask("ears", canvas.source_uvs))
    _tint(colour, TAN, 0.3 * _spot(from_eye, (-0.03, 0.035, 0.02), (0.06, 0.025, 0.05)))
    _tint(colour, SHADOW, 0.55 * _spot(from_eye, (-0.007, -0.009, 0.012), (0.016, 0.008, 0.03)))
    _tint(colour, LID, 0.8 * _spot(from_eye, (0, 0.008, 0.012), (0.02, 0.008, 0.03)))
    _tint(colour, LIP, 0.85 * lips)
    _tint(colour, LASH_LINE, 0.55 * _spot(folded - head.mouth_corner, (-0.002, 0, 0), (0.005, 0.003, 0.01)))
    lid_edges = smoothstep(0.0038, 0.002, np.linalg.norm(from_eye, axis=1) - head.figure.eye_radius)
    # A lid may lie close on the eyeball all the way up, so the upper line keeps to the roots of the lashes.
    lashes = spatial.KDTree(head.figure.group("helper-l-eyelashes-2").subdivided().positions)
    edge = np.flatnonzero(lid_edges)
    upper = smoothstep(-0.002, 0.001, from_eye[edge, 1])
    lid_edges[edge] *= 0.2 * (1 - upper) + upper * smoothstep(0.0028, 0.001, lashes.query(folded[edge])[0])
    _tint(colour, LASH_LINE, lid_edges)


def _weather(image: Floats, canvas: Canvas, head: Head, lips: Floats, random: np.random.Generator) -> Floats:
    """Paints freckles, broken veins, stubble and the creases of the lips, whose depth is returned."""
    complexion = head.figure.person.complexion

    def exposed(points: Floats) -> Floats:
        return _spot(mirrored(points) - head.eye, (-0.004, -0.024, 0.02), (0.034, 0.017, 0.05)) + 0.04

    def anywhere(points: Floats) -> Floats:
        return np.asarray(random.normal(0, 1, points.shape), float)

    for count, size in ((170, 2.4), (600, 1.4)):
        dots = canvas.hairs(exposed, anywhere, int(count * (0.15 + complexion.freckles)), 0.0005, random)
        _tint(image, FRECKLE, np.minimum(blurred(dots, size) * size**2, 0.55))
    veins = canvas.hairs(lambda points: exposed(points) ** 2, anywhere, 420, 0.004, random)
    _tint(image, FLUSH, blurred(veins, 1.1) * complexion.weathered * 1.2)
    if head.figure.person.sex == "male":
        stubble = canvas.hairs(head.whiskers, head.beard_flow, 5000, 0.0008, random)
        _tint(image, STUBBLE, 0.3 * stubble + 0.35 * canvas.image(head.whiskers(canvas.points)))
    x = canvas.points[:, 0]
    creases = canvas.image(
        lips * smoothstep(0, 1.5, head.figure.noise(np.column_stack([x, canvas.points[:, 1] / 9]), 0.0007))
    )
    _tint(image, CREASE, 0.3 * creases)
    return 0.6 * creases


def _draw_hairs(image: Floats, canvas: Canvas, head: Head, random: np.random.Generator) -> None:
    """The brows, and stray hairs that soften the edges of scalp and beard: a light layer, then a dark."""
    style = head.figure.person.hair
    growths = [
        (head.brows, head.brow_flow, 380 if head.figure.person.sex == "male" else 230, 0.007),
        (head.hairline, head.scalp_flow, 2000, 0.016),
    ]
    if style.beard:
        growths.append((head.beard, head.beard_flow, 2200, 0.008))
    for tone in (0.85, 0.45):
        hairs = np.max([canvas.hairs(*growth, random) for growth in growths], axis=0)
        image += ((average_colour(style) * tone).astype(np.float32) - image) * (0.6 * hairs[..., None])


def paint_limbs(canvas: Canvas, figure: Figure, occluder: Occluder) -> tuple[Patch, Material]:
    colour, folded = _complexion(canvas, figure, occluder), mirrored(canvas.points)
    creases = np.zeros(len(folded))
    for finger in FINGERS:
        joints = [figure.joints[name] for name in INDEX if name.startswith("left" + finger)]
        axis = (joints[2] - joints[0]) / np.linalg.norm(joints[2] - joints[0])
        for joint in joints:
            near = np.flatnonzero(np.abs(folded - joint).max(axis=1) < 0.02)
            along = (folded[near] - joint) @ axis
            knuckle = _spot(folded[near], joint, 0.016) * np.exp(-((along / 0.007) ** 2))
            creases[near] += knuckle * (0.9 + 0.7 * np.sin(along * 1900))
    _tint(colour, FLUSH, 0.6 * creases)
    _tint(colour, CREASE, 0.5 * creases)
    sunburn = 0.35 + 0.35 * figure.person.complexion.weathered
    _tint(colour, TAN, sunburn * smoothstep(-0.3, 0.6, canvas.normals[:, 1]) * (folded[:, 0] > 0.2))
    _tint(colour, NAIL, source.mask("fingernails", canvas.source_uvs))
    image, heights = _with_pores(canvas.image(colour), np.array(0.45, np.float32), figure.random("limbs"))
    return canvas.patch.made_of("limbs"), _material("limbs", image, heights - canvas.image(creases) * 0.8)


def _complexion(canvas: Canvas, figure: Figure, occluder: Occluder) -> Floats:
    """What all skin shares. It depends on position alone, so that two canvases meet without a seam."""
    complexion, noise, points = figure.person.complexion, figure.noise, canvas.points
    colour = np.tile(np.array(complexion.skin, np.float32), (len(points), 1))
    broad, fine = canvas.spread(noise(canvas.patch.positions, 0.03)), noise(points, 0.006)
    uneven = 0.7 + 0.8 * complexion.weathered
    _tint(colour, FLUSH, 0.2 + uneven * (0.13 * broad + 0.09 * fine))
    _tint(colour, TAN, 0.3 + uneven * (0.07 * noise(points, 0.0024) - 0.1 * broad - 0.05 * fine))
    if complexion.soot:
        smears = canvas.spread(noise(canvas.patch.positions * (0.6, 1, 1) + 3, 0.028)) + 0.25 * fine
        smears += 0.6 * (np.abs(points[:, 0]) > TRUNK_REACH)
        _tint(colour, SOOT, complexion.soot * 0.8 * smoothstep(-0.3, 1.6, smears))
    least = 0.08 + 0.4 * source.mask("eyelids", canvas.source_uvs)  # a blink unfolds them
    openness = np.clip(canvas.spread(occluder.openness(canvas.patch)), least, 1)
    shaded: Floats = colour * openness[:, None] ** SHADE_COLOUR
    return shaded


def _lines(head: Head, random: np.random.Generator) -> list[Floats]:
    """Wrinkles as seen from the front: on the brow, round the eyes and from the nose to the mouth."""
    eye, corner = head.eye[:2], head.mouth_corner[:2]
    brow = np.array([(-0.012, 0), (0.012, 0.001), (0.032, 0.003), (0.054, -0.001)])
    lines = [np.add(brow, (0, eye[1] + rise)) for rise in (0.034, 0.043, 0.053)]
    lines.append(np.add([(0.004, 0.01), (0.005, 0.018), (0.007, 0.026)], (0, eye[1])))
    lines += [
        eye + np.array([(0.018, fan * 0.2), (0.024, fan * 0.5), (0.03, fan * 1.1 - 0.001)])
        for fan in (0.005, 0, -0.005, -0.01)
    ]
    lines += [
        eye + np.array([(-0.011, -0.007), (-0.002, -sag), (0.008, -sag), (0.017, 0.003 - sag)])
        for sag in (0.0105, 0.016)
    ]
    lines.append(
        np.array(
            [(0.02, head.nose[1] + 0.002), (0.028, head.nose[1] - 0.009), np.add(corner, (0.008, 0.004))]
        )
    )
    return [
        spline(line + random.normal(0, 0.0005, line.shape), 10) * (side, 1)
        for line in lines
        for side in (1, -1)
    ]


def _spot(points: Floats, centre: ArrayLike, radius: ArrayLike) -> Floats:
    offsets = (points - np.asarray(centre, np.float32)) / np.asarray(radius, np.float32)
    strength: Floats = np.exp(-np.minimum(np.einsum("nk,nk->n", offsets, offsets), 30))
    return strength


def _tint(colour: Floats, tint: tuple[float, float, float], strength: Floats) -> None:
    colour *= 1 + (np.array(tint, np.float32) - 1) * np.clip(strength, 0, 1).astype(np.float32)[..., None]


def _with_pores(image: Floats, strength: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The image with a fine grain, and that grain's heights in texels."""
    white = random.standard_normal(image.shape[:2], np.float32)
    grain = (blurred(white, 0.45 * FINE) + 1.2 * blurred(white, 1.3 * FINE)) * strength
    return image * (1 + grain[..., None] * np.array([0.035, 0.05, 0.05], np.float32)), grain * 0.55


def _material(name: str, image: Floats, heights: Floats) -> Material:
    # Slopes on skin are so gentle that the normals need no normalising.
    downwards, rightwards = np.gradient(heights)
    normals = np.dstack([0.5 - rightwards / 2, 0.5 + downwards / 2, np.ones_like(heights)])
    return Material(
        name,
        metallic=0,
        roughness=0.58,
        scattering=0.65,
        colour_map=Texture(encode(image)),
        normal_map=Texture(encode(normals)),
    )
