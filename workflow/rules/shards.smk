# The videos of the tube study, those with an action, in shards that are a job each.

from whodunk.tubes.settings import METHODS

# A video's shard follows from its name alone, so a new video leaves the other shards as they are.
TUBE_SHARDS = {}  # shard: its videos, as videos.csv names them
for video in sorted(SHEETS.videos.video[SHEETS.videos.action != ""]):
    TUBE_SHARDS.setdefault(str(int(digest(video), 16) % CONFIG.tubes.shards), []).append(video)
SHARD_FOOTAGE = {shard: footage_of(videos) for shard, videos in TUBE_SHARDS.items()}


wildcard_constraints:
    method="|".join(METHODS),
    shard=r"\d+",


def shard_footage(wildcards):
    return SHARD_FOOTAGE[wildcards.shard]


def shard_rendered(wildcards):
    return rendered(TUBE_SHARDS[wildcards.shard])
