"""The demo's sheets and play-by-play, which follow from its scripts without rendering."""

import json
from pathlib import Path

import pandas as pd

from whodunk.core.boxes import CORNERS
from whodunk.core.provenance import code_digest
from whodunk.demo import drills
from whodunk.demo.motion import camera_at, figure_at
from whodunk.demo.scenes import Game
from whodunk.demo.script import game_splits, script_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.summary import summary_of
from whodunk.io.files import write_text

BOX_OFFSETS_S = [tenths / 10 for tenths in range(-8, 7)]  # a clip, and room for it to be misplaced


def write_demo(folder: str | Path, settings: DemoSettings) -> None:
    """Unchanged files are left alone, so that nothing reruns because of them.

    Edits to the sheets last until the demo's settings or code change.
    """
    folder = Path(folder)
    recipe = f"{code_digest(Path(__file__))} {settings.model_dump_json()}"
    record = folder / ".written"
    if record.is_file():
        last_recipe, *names = record.read_text(encoding="utf-8").splitlines() or [""]
        if last_recipe == recipe and all((folder / name).is_file() for name in names):
            return
    record.unlink(missing_ok=True)
    files = _files(settings)
    for name, text in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != text.encode():
            write_text(path, text)
    write_text(record, "\n".join([recipe, *files]))


def _files(settings: DemoSettings) -> dict[str, str]:
    files, videos, events, boxes = {}, [], [], []
    for number, split in enumerate(game_splits(settings)):
        game, name = script_game(number, settings), f"game-{number + 1}"
        video, plays = f"videos/{name}.mp4", f"espn/{name}.json"
        files[plays] = json.dumps(summary_of(game))
        videos.append((video, split, name, plays, ""))
        events += [(video, *shot) for shot in true_releases(game).itertuples(index=False)]
        boxes += [(video, time_s, "", *box) for time_s, box in _shooter_boxes(game, settings)]
    for drill in drills.script_drills(settings):
        video = f"videos/{drill.name}.mp4"
        videos.append((video, drill.split, drill.name, "", drill.action))
        boxes += [(video, "", n, *drill.figures(n)[0].box) for n in range(drills.FRAMES)]
    for sheet, rows, columns in [
        ("videos.csv", videos, ["video", "split", "game", "plays", "action"]),
        ("events.csv", events if settings.timed else [], ["video", "play_id", "action", "time_s"]),
        ("boxes.csv", boxes, ["video", "time_s", "frame", *CORNERS]),
    ]:
        frame = pd.DataFrame(rows, columns=columns).round(dict.fromkeys(CORNERS, 1))
        files[sheet] = frame.to_csv(index=False, lineterminator="\n")
    return files


def true_releases(game: Game) -> pd.DataFrame:
    """When each shot leaves the hands, in the video's time."""
    rows = [(shot.play_id, shot.action, round(shot.release_s, 3)) for shot in game.shots]
    return pd.DataFrame(rows, columns=["play_id", "action", "time_s"])


def _shooter_boxes(game: Game, settings: DemoSettings) -> list[tuple[float, tuple[float, ...]]]:
    boxes: list[tuple[float, tuple[float, ...]]] = []
    for shot in game.shots:
        scene = game.scene_at(shot.release_s)
        frames = {round((shot.release_s + offset) * settings.fps) for offset in BOX_OFFSETS_S}
        for time_s in sorted(frame / settings.fps for frame in frames):
            camera = camera_at(scene, time_s, settings.height)
            boxes.append((round(time_s, 4), figure_at(scene, shot.shooter, time_s, camera).box))
    return boxes
