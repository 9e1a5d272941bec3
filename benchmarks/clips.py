"""Cutting and sampling, against one ffmpeg call to cut a clip and another to sample it.

Usage: python benchmarks/clips.py [VIDEO ...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from timing import REAL_DATA, compare, timed

from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.grounding.framefile import read_clips
from whodunk.io.video.read import Video
from whodunk.io.video.write import find_ffmpeg

MAX_CLIPS = 6


def plain(
    video: Path,
    starts_s: np.ndarray,
    numbers: list[np.ndarray],
    folder: Path,
    lossless: bool = False,
) -> None:
    quality, kind = (["-qp", "0"], "png") if lossless else ([], "jpg")
    ffmpeg = [find_ffmpeg(), "-nostdin", "-y", "-loglevel", "error"]
    for clip, (start_s, frames) in enumerate(zip(starts_s, numbers, strict=True)):
        cut = folder / f"{clip}.mp4"
        chosen = "+".join(rf"eq(n\,{number})" for number in frames)
        for arguments in (
            ["-ss", f"{start_s - 1e-4:.4f}", "-i", video, "-t", "1", "-an", *quality, cut],
            [
                "-i",
                cut,
                "-vf",
                f"select={chosen}",
                "-fps_mode",
                "vfr",
                folder / f"{clip}-%d.{kind}",
            ],
        ):
            subprocess.run([*ffmpeg, *arguments], check=True, timeout=120)


def main(video: Path) -> None:
    with Video(video) as footage, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        times_s = np.linspace(
            1, footage.duration_s - 1, min(MAX_CLIPS, int(footage.duration_s / 1.5))
        )
        names = [f"c{n}" for n in range(len(times_s))]
        events = pd.DataFrame(
            {"clip": names, "video": "v", "time_s": times_s, "status": "", "reason": ""}
        )
        outputs = folder / "clips", folder / "frames.h5"
        ours = timed(lambda: cut_clips(events, {"v": str(video)}, ClipSettings(), *outputs))
        clips = list(read_clips(outputs[1]))
        starts_s = np.array([footage.at(t - ClipSettings().before_s).time_s for t in times_s])
        numbers = [
            ((clip.times_s - start_s) * float(footage.fps)).round().astype(int)
            for clip, start_s in zip(clips, starts_s, strict=True)
        ]
        baseline = timed(lambda: plain(video, starts_s, numbers, folder))
        plain(
            video, starts_s, numbers, folder, lossless=True
        )  # neighbours can differ less than noise
        same = 0
        for number, clip in enumerate(clips):
            theirs = [
                cv2.imread(f"{folder}/{number}-{n + 1}.png", cv2.IMREAD_COLOR_RGB) for n in range(9)
            ]
            gaps = np.array([[cv2.norm(a, b) for b in theirs] for a in clip.images])
            same += sum(gaps.diagonal() <= gaps.min(1))
        stage = (
            f"cut and sample {len(clips)} clips, {footage.height}p at {float(footage.fps):.0f} fps"
        )
        compare(stage, baseline, ours, f"{same} of {9 * len(clips)} frames are the same.")


if __name__ == "__main__":
    real = [
        REAL_DATA / "plays/videos" / f"{n}.mp4"
        for n in ("hou-sas-1", "ind-gsw-no-shot", "bos-ind-1")
    ]
    usual = real if REAL_DATA.is_dir() else ["results/demo/videos/game-1.mp4"]
    for path in map(Path, sys.argv[1:] or usual):
        main(path)
