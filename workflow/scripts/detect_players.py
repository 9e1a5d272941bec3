from whodunk.grounding.detect import detect_clips
from whodunk.project.jobs import job
from whodunk.vision.detection.settings import DetectSettings

with job(snakemake):
    paths, settings = snakemake.params.footage.value, DetectSettings(**snakemake.params.detect)
    detect_clips(snakemake.input.frames, paths, settings, snakemake.output[0])
