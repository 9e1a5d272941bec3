"""The workflow's stages after `embed_shard`. They read its files, and need no video or network."""

from collections.abc import Collection, Sequence
from pathlib import Path

from whodunk.errors import UserError
from whodunk.tubes.arrayfile import read_arrays, write_arrays
from whodunk.tubes.foreground.blobs import foreground_tubes
from whodunk.tubes.foreground.masked import masked_bag
from whodunk.tubes.foreground.model import FRAMES_KIND, Foreground
from whodunk.tubes.tubefile import read_tubes, write_tubes


def fit_foreground(frame_files: Sequence[str | Path], training: Collection[str]) -> Foreground:
    videos = read_arrays(frame_files, FRAMES_KIND, only=training)
    if not videos:
        raise UserError(
            "The tube study has no training video. In videos.csv, give videos of at least two "
            "actions the split `train`."
        )
    return Foreground.fit([videos[name] for name in sorted(videos)])


def propose_shard(foreground: Foreground, frame_file: str | Path, output: str | Path) -> None:
    videos = read_arrays([frame_file], FRAMES_KIND).items()
    write_tubes(output, ((name, foreground_tubes(foreground, video)) for name, video in videos), {})


def mask_shard(
    foreground: Foreground, frame_file: str | Path, tube_file: str | Path, output: str | Path
) -> None:
    videos, tubes = read_arrays([frame_file], FRAMES_KIND).items(), read_tubes(tube_file)
    bags = ((name, masked_bag(foreground, video, tubes[name])) for name, video in videos)
    write_arrays(output, "tube features", {}, bags)
