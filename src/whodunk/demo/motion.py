"""Where the people, the ball and the camera are at any moment of a scene."""

import math
from typing import NamedTuple

from whodunk.demo import figure
from whodunk.demo.figure import Figure, blend
from whodunk.demo.scenes import BASKETS, FLIGHT_S, LENGTH_FT, PLAYERS, RIM_FT, WIDTH_FT, Scene, Shot

Place = tuple[float, ...]  # x, y and height, in feet

ASPECT = 16 / 9
HALF_GRAVITY = 16  # feet a second squared
BALL_FT = 0.38  # its radius
PASS_S, CATCH_S = -1.6, -1.2  # from the release


class Camera(NamedTuple):
    """A window on one wide picture of the court, whose middle is `pan` pixels to its left."""

    height: int
    pan: int

    def px_per_ft(self, y: float) -> float:
        return self.height * (0.030 + 0.008 * y / WIDTH_FT)

    def pixel(self, x: float, y: float, z: float = 0) -> tuple[float, float]:
        scale = self.px_per_ft(y)
        return (
            self.height * ASPECT / 2 + (x - LENGTH_FT / 2) * scale - self.pan,
            self.height * (0.42 + 0.47 * y / WIDTH_FT) - z * scale,
        )


def camera_at(scene: Scene, time_s: float, height: int) -> Camera:
    def aim(spots: tuple[tuple[float, float], ...]) -> float:
        return math.copysign(0.85, spots[-1][0] - LENGTH_FT / 2)

    before, after = aim(scene.origins), aim(scene.spots)
    pan = before + (after - before) * _arrived(scene, time_s) + 0.06 * math.sin(0.5 * time_s)
    return Camera(height, round(pan * height))


def figure_at(scene: Scene, person: int, time_s: float, camera: Camera) -> Figure:
    x, y = _spot_at(scene, person, time_s)
    facing = 1 if scene.team else -1
    pose, lift_ft = figure.STAND, 0.0
    shot = scene.shot
    if shot and person == shot.shooter and abs(time_s - shot.release_s) < figure.SHOT_LASTS_S:
        pose, lift_ft = figure.shooting(shot.action, time_s - shot.release_s)
    elif abs(speed := (_spot_at(scene, person, time_s + 0.1)[0] - x) / 0.1) > 2.5:
        pose, facing = figure.running(time_s + person), 1 if speed > 0 else -1
    elif person < PLAYERS and person // 5 != scene.team:
        pose, facing = figure.GUARD if scene.runs_s else figure.STAND, -facing
    return Figure(person, *camera.pixel(x, y, lift_ft), camera.px_per_ft(y), facing, pose)


def ball_at(scene: Scene, time_s: float) -> Place:
    handled = _dribbled(scene, scene.handler, time_s)
    handled = blend((*scene.ball_from, BALL_FT), handled, (time_s - scene.start_s) / 0.5)
    shot = scene.shot
    if shot is None:
        return handled
    since_s = time_s - shot.release_s
    if since_s > 0:
        return _in_flight(shot, _held(scene, shot, shot.release_s), since_s)
    passed = (since_s - PASS_S) / (CATCH_S - PASS_S)
    caught = blend(handled, _dribbled(scene, shot.shooter, time_s), passed)
    return blend(caught, _held(scene, shot, time_s), (since_s + figure.SHOT_LASTS_S) / 0.15)


def _arrived(scene: Scene, time_s: float) -> float:
    ready_s = scene.shot.release_s - 1 if scene.shot else scene.end_s
    return _ease((time_s - scene.start_s) / min(4, ready_s - scene.start_s))


def _ease(share: float) -> float:
    return 0.0 if share <= 0 else 1.0 if share >= 1 else share * share * (3 - 2 * share)


def _spot_at(scene: Scene, person: int, time_s: float) -> tuple[float, float]:
    (x, y), shot = scene.spots[person], scene.shot
    roam_ft = (3 if scene.runs_s else 0.4) * _ease(
        min(time_s - scene.start_s, scene.end_s - time_s)
    )
    if shot and person == shot.shooter:
        roam_ft *= _ease(abs(time_s - shot.release_s) - figure.SHOT_LASTS_S)
        if shot.action in ("layup", "dunk"):
            drive_ft = 11 * _ease((shot.release_s - time_s + 0.1) / 1.4)
            x += -drive_ft if scene.team else drive_ft
    (from_x, from_y), share = scene.origins[person], _arrived(scene, time_s)
    return (
        from_x + (x - from_x) * share + roam_ft * math.sin((0.9 + 0.06 * person) * time_s + person),
        from_y + (y - from_y) * share + roam_ft * math.sin(0.6 * time_s + 2 * person) / 2,
    )


def _dribbled(scene: Scene, person: int, time_s: float) -> Place:
    x, y = _spot_at(scene, person, time_s)
    return x + (1.5 if scene.team else -1.5), y, BALL_FT + 2.8 * abs(math.sin(5 * time_s))


def _held(scene: Scene, shot: Shot, time_s: float) -> Place:
    x, y = _spot_at(scene, shot.shooter, time_s)
    pose, lift_ft = figure.shooting(shot.action, time_s - shot.release_s)
    forward_ft, up_ft = figure.skeleton(pose).arms[1][2]
    return x + (forward_ft if scene.team else -forward_ft), y, lift_ft + up_ft + BALL_FT


def _in_flight(shot: Shot, hands: Place, since_s: float) -> Place:
    rim, flight_s = (*BASKETS[shot.team], RIM_FT + BALL_FT), FLIGHT_S[shot.action]
    if since_s < flight_s:
        x, y, z = blend(hands, rim, since_s / flight_s)
        return x, y, z + HALF_GRAVITY * since_s * (flight_s - since_s)
    since_s -= flight_s
    x, y = blend(rim[:2], shot.landing, since_s)
    bounce_ft = 0 if shot.made else 8 * since_s
    return x, y, max(BALL_FT, rim[2] + bounce_ft - HALF_GRAVITY * since_s**2)
