from whodunk.grounding.candidates import track_clips
from whodunk.project.jobs import job

with job(snakemake):
    track_clips(snakemake.input.frames, snakemake.input.detections, snakemake.output[0])
