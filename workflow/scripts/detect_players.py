from whodunk.detect.game import detect_game
from whodunk.detect.settings import DetectSettings
from whodunk.jobs import job

with job(snakemake):
    settings = DetectSettings(**snakemake.params.detect)
    detect_game(snakemake.input.frames, snakemake.output[0], settings)
