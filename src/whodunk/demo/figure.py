"""An articulated person, seen half from the side. Lengths are feet."""

import math
from functools import lru_cache
from typing import NamedTuple

Point = tuple[float, float]  # forward, up
# Degrees forward from straight down: thigh and shin of the back and the front leg, then upper arm
# and forearm of the back and the front arm.
Pose = tuple[float, ...]

STAND: Pose = (-4, -12, 14, 2, -18, 0, 18, 45)
GUARD: Pose = (-10, -28, 32, 2, -55, -30, 120, 160)
CROUCH: Pose = (22, -30, 42, -18, 35, 110, 25, 115)
REACH: Pose = (-3, -10, 8, -4, 150, 170, 160, 165)
DRIVE: Pose = (-8, -25, 75, -5, -25, 40, 155, 160)
STAR: Pose = (-28, -28, 28, 28, -140, -160, 140, 160)
# The pose at the release, and the height of the jump.
RELEASES = {
    "free-throw": (REACH, 0.0),
    "two-point": (REACH, 1.1),
    "three-point": (REACH, 0.9),
    "layup": (DRIVE, 1.8),
    "dunk": (DRIVE, 2.7),
}
SHOT_LASTS_S = 0.8  # on either side of the release
HEAD_FT, LIMB_FT = 0.43, 0.45  # a radius and a width


class Skeleton(NamedTuple):
    legs: tuple[tuple[Point, Point, Point], ...]  # hip, knee and foot
    arms: tuple[tuple[Point, Point, Point], ...]  # shoulder, elbow and hand
    head: Point


class Figure(NamedTuple):
    """A person in the picture, in pixels; the feet are at `y`."""

    person: int
    x: float
    y: float
    px_per_ft: float
    facing: int
    pose: Pose

    def pixel(self, point: Point) -> Point:
        return self.x + self.facing * point[0] * self.px_per_ft, self.y - point[1] * self.px_per_ft

    def scaled(self, by: float) -> "Figure":
        return self._replace(x=by * self.x, y=by * self.y, px_per_ft=by * self.px_per_ft)

    @property
    def box(self) -> tuple[float, float, float, float]:
        body = skeleton(self.pose)
        joints = [joint for limb in (*body.legs, *body.arms) for joint in limb]
        xs, ys = zip(*map(self.pixel, [*joints, (0, body.head[1] + HEAD_FT / 2)]), strict=True)
        pad = 0.6 * LIMB_FT * self.px_per_ft
        return min(xs) - pad, min(ys) - pad, max(xs) + pad, max(ys) + pad


def blend(a: tuple[float, ...], b: tuple[float, ...], share: float) -> tuple[float, ...]:
    """From `a` at a share of 0 or less to `b` at 1 or more."""
    share = min(1.0, max(0.0, share))
    return tuple(p + (q - p) * share for p, q in zip(a, b, strict=True))


def running(time_s: float) -> Pose:
    swing = round(math.sin(9 * time_s), 1)
    legs = (10 - 35 * swing, -25 - 35 * swing, 10 + 35 * swing, -25 + 35 * swing)
    return (*legs, 40 * swing - 15, 40 * swing + 55, 5 - 40 * swing, 75 - 40 * swing)


def shooting(action: str, since_release_s: float) -> tuple[Pose, float]:
    """The pose, and the height above the floor."""
    release, jump_ft = RELEASES[action]
    if since_release_s < -0.4:
        pose = blend(STAND, CROUCH, (since_release_s + SHOT_LASTS_S) / 0.3)
    elif since_release_s < 0:
        pose = blend(CROUCH, release, 1 + since_release_s / 0.4)
    else:
        pose = blend(release, STAND, (since_release_s - 0.35) / (SHOT_LASTS_S - 0.35))
    return pose, max(0.0, jump_ft - 16 * since_release_s**2)


@lru_cache(maxsize=256)
def skeleton(pose: Pose) -> Skeleton:
    def limb(root: Point, length: float, upper: float, lower: float) -> tuple[Point, Point, Point]:
        middle = _step(root, length, upper)
        return root, middle, _step(middle, length, lower)

    def drop(upper: float, lower: float) -> float:
        return -limb((0, 0), 1.6, upper, lower)[2][1]

    hips = max(drop(*pose[0:2]), drop(*pose[2:4])) + LIMB_FT / 2
    return Skeleton(
        legs=(limb((-0.3, hips), 1.6, *pose[0:2]), limb((0.3, hips), 1.6, *pose[2:4])),
        arms=(limb((-0.55, hips + 1.9), 1.2, *pose[4:6]), limb((0.7, hips + 1.9), 1.2, *pose[6:8])),
        head=(0.15, hips + 2.7),
    )


def _step(start: Point, length: float, degrees: float) -> Point:
    angle = math.radians(degrees)
    return start[0] + length * math.sin(angle), start[1] - length * math.cos(angle)
