"""Painting the arena and a person."""

import math
from functools import lru_cache

import cv2
import numpy as np

from whodunk.demo.figure import HEAD_FT, LIMB_FT, Figure, Point, blend, skeleton
from whodunk.demo.motion import ASPECT, Camera
from whodunk.demo.scenes import BASKETS, LENGTH_FT, RIM_FT, WIDTH_FT

Colour = tuple[int, ...]

WHITE, BLACK, WOOD = (245, 245, 245), (22, 20, 24), (205, 175, 130)
SKINS = ((96, 62, 44), (196, 146, 116), (128, 86, 62), (72, 48, 36), (170, 122, 94))
MAX_PAN = 1.0  # in heights of the picture
SUBPIXEL_BITS = 4


def stroke(image: np.ndarray, paths: object, colour: Colour, width: float) -> None:
    """Lines with round ends through each list of pixels in `paths`."""
    points = (np.array(paths) * 2**SUBPIXEL_BITS).astype(np.int32)
    cv2.polylines(image, points, False, colour, max(1, round(width)), shift=SUBPIXEL_BITS)


def dot(image: np.ndarray, centre: Point, colour: Colour, radius: float) -> None:
    x, y, size = (round(value * 2**SUBPIXEL_BITS) for value in (*centre, radius))
    cv2.circle(image, (x, y), size, colour, cv2.FILLED, shift=SUBPIXEL_BITS)


def paint_person(image: np.ndarray, figure: Figure, kit: Colour, shorts: Colour) -> None:
    body, foot, skin = skeleton(figure.pose), figure.px_per_ft, SKINS[figure.person % len(SKINS)]
    origin, scale = np.array([figure.x, figure.y]), np.array([figure.facing * foot, -foot])
    legs, arms, trunk, thighs, shoes = (origin + scale * part for part in _parts(figure.pose))
    stroke(image, legs, skin, LIMB_FT * foot)
    stroke(image, shoes, WHITE if figure.person % 2 else BLACK, 0.35 * foot)
    stroke(image, thighs, shorts, 0.75 * foot)
    stroke(image, [(figure.pixel(body.head), trunk[0, 0])], skin, 0.4 * foot)
    stroke(image, trunk, kit, 0.8 * foot)
    stroke(image, arms, skin, 0.8 * LIMB_FT * foot)
    dot(image, figure.pixel((body.head[0] - 0.06, body.head[1] + 0.07)), BLACK, HEAD_FT * foot)
    dot(
        image, figure.pixel((body.head[0] + 0.05, body.head[1] - 0.09)), skin, 0.85 * HEAD_FT * foot
    )


@lru_cache(maxsize=256)
def _parts(pose: tuple[float, ...]) -> list[np.ndarray]:
    body = skeleton(pose)
    hips, chest = body.legs[0][0][1], body.arms[0][0][1] - 0.2
    trunk = [((x + 0.1, chest), (0.6 * x, hips + 0.2)) for x in (0, -0.3, 0.3)]
    thighs = [(hip, blend(hip, knee, 0.65)) for hip, knee, _ in body.legs]
    shoes = [((x - 0.05, y), (x + 0.25, y)) for _, _, (x, y) in body.legs]
    return [np.array(part) for part in (body.legs, body.arms, trunk, thighs, shoes)]


def backdrop(camera: Camera, colour: Colour) -> np.ndarray:
    """The empty court as the camera sees it; `colour` paints the lanes."""
    left = round(MAX_PAN * camera.height) + camera.pan
    return _arena(camera.height, colour)[:, left : left + round(ASPECT * camera.height)].copy()


@lru_cache(maxsize=2)
def _arena(height: int, colour: Colour) -> np.ndarray:
    camera = Camera(height, -round(MAX_PAN * height))
    image = np.full((height, round(ASPECT * height) - 2 * camera.pan, 3), 38, np.uint8)
    foot = camera.px_per_ft(WIDTH_FT / 2)

    def fill(x1: float, y1: float, x2: float, y2: float, paint: Colour) -> None:
        corners = [camera.pixel(*spot) for spot in ((x1, y1), (x2, y1), (x2, y2), (x1, y2))]
        cv2.fillPoly(image, [np.array(corners, np.int32)], paint)

    def line(
        places: list[tuple[float, ...]], paint: Colour = WHITE, width_ft: float = 0.15
    ) -> None:
        stroke(image, [[camera.pixel(*place) for place in places]], paint, width_ft * foot)

    def arc(x: float, radius: float, *z: float) -> list[tuple[float, ...]]:
        angles = np.linspace(0, math.tau, 90)
        xs = np.clip(x + radius * np.cos(angles), 0, LENGTH_FT)
        ys = np.clip(25 + radius * np.sin(angles), 3, 47)
        return [(*spot, *z) for spot in zip(xs, ys, strict=True)]

    random = np.random.default_rng(0)
    for x, y in random.random((1500, 2)) * (image.shape[1], 0.36 * height):
        dot(image, (x, y), tuple(random.integers(35, 95, 3).tolist()), 0.3 * foot)
    fill(-30, -5, LENGTH_FT + 30, 70, tuple(part // 2 + 15 for part in colour))
    for plank in range(int(WIDTH_FT)):
        shade = int(random.integers(-5, 6))
        fill(0, plank, LENGTH_FT, plank + 1, tuple(part + shade for part in WOOD))
    line([(0, 0), (LENGTH_FT, 0), (LENGTH_FT, WIDTH_FT), (0, WIDTH_FT), (0, 0)])
    line([(47, 0), (47, WIDTH_FT)])
    line(arc(47, 6))
    for (x, y), out in zip(BASKETS, (1, -1), strict=True):
        fill(x - 5.25 * out, 17, x + 13.75 * out, 33, tuple(part // 3 + 90 for part in colour))
        line(arc(x, 23.75))
        line(arc(x + 13.75 * out, 6))
        board = x - 1.1 * out
        line([(x - 9 * out, y, 0), (x - 8 * out, y, 10), (board, y, 11)], (110, 110, 120), 0.6)
        corners = ((-3, 9.5), (3, 9.5), (3, 13), (-3, 13), (-3, 9.5))
        line([(board - 0.15 * side * out, y + side, z) for side, z in corners])
        for side in (-0.7, -0.25, 0.25, 0.7):
            line([(x + side, y, RIM_FT), (x - side / 2, y, RIM_FT - 1.5)], width_ft=0.08)
        line(arc(x, 0.8, RIM_FT), (215, 50, 25))
    return cv2.GaussianBlur(image, (3, 3), 0.6)
