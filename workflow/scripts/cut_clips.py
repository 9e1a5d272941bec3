from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.io.csvfile import read_csv
from whodunk.project.jobs import job

with job(snakemake):
    cut_clips(
        read_csv(snakemake.input.events),
        snakemake.params.footage.value,
        ClipSettings(**snakemake.params.settings),
        snakemake.output.clips,
        snakemake.output.frames,
    )
