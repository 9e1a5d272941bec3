"""The ffmpeg command, with which tests make their videos."""

import subprocess

from whodunk.io.video.write import find_ffmpeg


def ffmpeg(*arguments, frames=None):
    command = [find_ffmpeg(), "-y", "-loglevel", "error", *map(str, arguments)]
    subprocess.run(command, input=frames, check=True, timeout=60)
