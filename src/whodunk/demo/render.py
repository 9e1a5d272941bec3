"""Turning scripts into pictures and videos."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from whodunk.demo import drills
from whodunk.demo.graphics import advert, paint_scoreboard
from whodunk.demo.motion import BALL_FT, Camera, ball_at, camera_at, figure_at
from whodunk.demo.paint import BLACK, backdrop, dot, paint_person
from whodunk.demo.scenes import BASKETS, PLAYERS, RIM_FT, Game, Scene
from whodunk.demo.script import DARK_TEAMS, LIGHT_TEAMS, script_game
from whodunk.demo.settings import DemoSettings
from whodunk.io.video.write import write_video

ORANGE, REFEREE = (228, 104, 28), (150, 150, 150)
REPLAY_SPEED, REPLAY_LEAD_S, REPLAY_ZOOM = 0.5, 1.8, 1.7


def render_game(path: str | Path, number: int, settings: DemoSettings) -> None:
    game = script_game(number, settings)
    times = (frame / settings.fps for frame in range(int(game.duration_s * settings.fps)))
    write_video(path, (render_frame(game, t, settings.height) for t in times), settings.fps)


def render_drills(paths: Sequence[str | Path], settings: DemoSettings) -> None:
    for path, drill in zip(paths, drills.script_drills(settings), strict=True):
        write_video(path, _drill_frames(drill), drills.FPS, crf=18)


def render_frame(game: Game, time_s: float, height: int) -> np.ndarray:
    """The broadcast at one moment, as RGB."""
    scene = game.scene_at(time_s)
    if scene.view == "advert":
        return advert(time_s, height)
    view = _replay if scene.view == "replay" else _live
    image = view(game, scene, time_s, height)
    if scene.scoreboard:
        paint_scoreboard(image, game, scene, time_s)
    return image


def true_boxes(game: Game, time_s: float, height: int) -> dict[str, np.ndarray]:
    """Corners of each player, referee, ball and basket of a live view, also out of the picture."""
    scene = game.scene_at(time_s)
    camera = camera_at(scene, time_s, height)
    people = [figure_at(scene, person, time_s, camera).box for person in range(len(scene.spots))]

    def square(x: float, y: float, z: float, half_ft: float) -> tuple[float, ...]:
        low, high = (x - half_ft, y, z + half_ft), (x + half_ft, y, z - half_ft)
        return (*camera.pixel(*low), *camera.pixel(*high))

    x, y, z = ball_at(scene, time_s)
    return {
        "player": np.array(people[:PLAYERS]),
        "referee": np.array(people[PLAYERS:]),
        "ball": np.array([square(x, y, z, BALL_FT)]),
        "basket": np.array([square(*basket, RIM_FT - 0.6, 0.9) for basket in BASKETS]),
    }


def _live(game: Game, scene: Scene, time_s: float, height: int) -> np.ndarray:
    camera = camera_at(scene, time_s, height)
    image = backdrop(camera, game.teams[0].colour)
    figures = [figure_at(scene, person, time_s, camera) for person in range(len(scene.spots))]
    for figure in sorted(figures, key=lambda figure: figure.px_per_ft):
        if figure.person < PLAYERS:
            kit = game.teams[figure.person // 5].colour
            paint_person(image, figure, kit, kit)
        else:
            paint_person(image, figure, REFEREE, BLACK)
    ball = ball_at(scene, time_s)
    dot(image, camera.pixel(*ball), ORANGE, BALL_FT * camera.px_per_ft(ball[1]))
    return image


def _replay(game: Game, scene: Scene, time_s: float, height: int) -> np.ndarray:
    """The last shot again, closer and in slow motion."""
    shot = game.shot_before(scene.start_s)
    then_s = shot.release_s - REPLAY_LEAD_S + REPLAY_SPEED * (time_s - scene.start_s)
    then = game.scene_at(then_s)
    image = _live(game, then, then_s, height)
    size = np.array(image.shape[1::-1])
    crop = (size / REPLAY_ZOOM).astype(int)
    centre = camera_at(then, then_s, height).pixel(*shot.spot, 6)
    left, top = np.clip(centre - crop / 2, 0, size - crop).astype(int)
    return cv2.resize(image[top : top + crop[1], left : left + crop[0]], size.tolist())


def _drill_frames(drill: drills.Drill) -> Iterator[np.ndarray]:
    # Painted large and scaled down: at this size, jagged limbs do not read as people.
    scale, teams = 4, [*LIGHT_TEAMS, *DARK_TEAMS]
    court = backdrop(Camera(scale * drills.HEIGHT, pan=80 * (drill.number % 5)), teams[0].colour)
    for frame in range(drills.FRAMES):
        image = court[:, : scale * drills.WIDTH].copy()
        for figure in reversed(drill.figures(frame)):
            kit = teams[(figure.person + drill.number) % len(teams)].colour
            paint_person(image, figure.scaled(scale), kit, kit)
        yield cv2.resize(image, (drills.WIDTH, drills.HEIGHT), interpolation=cv2.INTER_AREA)
