from whodunk.csvfile import read_csv
from whodunk.jobs import job
from whodunk.video.clips import cut_clips
from whodunk.video.settings import ClipSettings

with job(snakemake):
    cut_clips(
        read_csv(snakemake.input.events),
        snakemake.params.footage.value,
        ClipSettings(**snakemake.params.settings),
        snakemake.output.clips,
        snakemake.output.frames,
    )
