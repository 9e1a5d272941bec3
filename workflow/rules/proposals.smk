# Tube proposals for the videos that have an action.

from whodunk.tubes.settings import METHODS

# A video's shard follows from its name alone, so a new video leaves the other shards as they are.
TUBE_SHARDS = {}  # shard: its videos, as videos.csv names them
for video in sorted(SHEETS.videos.video[SHEETS.videos.action != ""]):
    TUBE_SHARDS.setdefault(str(int(digest(video), 16) % CONFIG.tubes.shards), []).append(video)
VIDEO_PATHS = dict(zip(SHEETS.videos.video, SHEETS.videos.path))
PERSON_WEIGHTS = weights(CONFIG.tubes.person.model)


wildcard_constraints:
    method="|".join(METHODS),
    shard=r"\d+",


def shard_videos(wildcards):
    """The paths of a shard's videos."""
    return [VIDEO_PATHS[video] for video in TUBE_SHARDS[wildcards.shard]]


def shard_stamps(wildcards):
    """A parameter that changes when a video is replaced, even by an older file."""
    return [] if DEMO else [stamp(path) for path in shard_videos(wildcards)]


rule propose_tubes:
    input:
        videos=shard_videos,
        weights=lambda wildcards: PERSON_WEIGHTS if wildcards.method == "person" else [],
    output:
        R + "/tubes/{method}/{shard}.h5",
    log:
        R + "/logs/propose_tubes/{method}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: 2 if wildcards.method == "person" else 1
    resources:
        mem_mb=3000,
        runtime=60,
        gpu=lambda wildcards: int(wildcards.method == "person"),
    params:
        names=lambda wildcards: TUBE_SHARDS[wildcards.shard],
        stamps=shard_stamps,
        settings=lambda wildcards: {wildcards.method: settings(CONFIG.tubes.of(wildcards.method))},
        code=code_of("propose_tubes"),
    script:
        "../scripts/propose_tubes.py"
