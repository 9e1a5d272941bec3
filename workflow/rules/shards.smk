# The videos of the tube study, those with an action, in shards that are a job each.

from whodunk.tubes.settings import METHODS

# A video's shard follows from its name alone, so a new video leaves the other shards as they are.
TUBE_SHARDS = {}  # shard: its videos, as videos.csv names them
for video in sorted(SHEETS.videos.video[SHEETS.videos.action != ""]):
    TUBE_SHARDS.setdefault(str(int(digest(video), 16) % CONFIG.tubes.shards), []).append(video)
VIDEO_PATHS = dict(zip(SHEETS.videos.video, SHEETS.videos.path))


wildcard_constraints:
    method="|".join(METHODS),
    shard=r"\d+",


def shard_videos(wildcards):
    """The paths of a shard's videos."""
    return [VIDEO_PATHS[video] for video in TUBE_SHARDS[wildcards.shard]]


def shard_stamps(wildcards):
    """A parameter that changes when a video is replaced, even by an older file."""
    return [] if DEMO else [stamp(path) for path in shard_videos(wildcards)]
