"""Tiny broadcasts: a crowd, some graphics and a ball."""

import cv2
import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont

from whodunk.basketball.scoreboard.reading import Reading
from whodunk.io.video.write import write_video

FPS = 10
_CROWD = cv2.resize(np.random.default_rng(0).integers(20, 90, (45, 120), np.uint8), (960, 360))


def picture(time_s, texts=(), releases_s=(), slow=1.0):
    """`texts` are (x, y, size, text). The camera swings, and each release starts a flight."""
    pan = round(150 + 100 * np.sin(time_s / 3))
    image = Image.fromarray(_CROWD[:, pan : pan + 640]).convert("RGB")
    draw = ImageDraw.Draw(image)
    for release_s in releases_s:
        if 0 <= (t := (time_s - release_s) / slow) < 1:
            draw.circle((350 + 150 * t - pan, 130 - 230 * t + 210 * t**2), 4, (200, 100, 40))
    for x, y, size, text in texts:
        font = ImageFont.load_default(size)
        draw.rectangle(draw.textbbox((x, y), text, font, stroke_width=5), "black")
        draw.text((x, y), text, "white", font)
    return np.asarray(image)


def film(path, length_s, picture_at):
    write_video(path, (picture_at(n / FPS) for n in range(round(length_s * FPS))), FPS)
    return path


def minutes(clock_s):
    return f"{int(clock_s // 60)}:{int(clock_s % 60):02}"


def readings(length_s, clock_at, scores_at, period=2):
    """What the scan would give."""
    times_s = np.arange(0, length_s, 0.2)
    return pd.DataFrame([Reading(t, period, clock_at(t) // 1, 1, *scores_at(t)) for t in times_s])


def shots(*rows, period=2, regulation_periods=4):
    """Rows of action, clock, made, and the home score after. The visitors stay on 30."""
    frame = pd.DataFrame(rows, columns=["action", "clock_s", "made", "home_score"])
    return frame.astype({"home_score": "Int64"}).assign(
        play_id=[f"0{n}" for n in frame.index],
        period=period,
        regulation_periods=regulation_periods,
        player="A. Player",
        team="ASH",
        home="ASH",
        away="OAK",
        away_score=30,
        wallclock_s=np.nan,
    )
