from whodunk.grounding.detect import detect_game
from whodunk.project.jobs import job
from whodunk.vision.detection.settings import DetectSettings

with job(snakemake):
    settings = DetectSettings(**snakemake.params.detect)
    detect_game(snakemake.input.frames, snakemake.output[0], settings)
