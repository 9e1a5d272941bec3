from whodunk.grounding.shirts import read_shirts
from whodunk.project.jobs import job

with job(snakemake):
    files, paths = snakemake.input, snakemake.params.footage.value
    read_shirts(files.frames, files.candidates, paths, snakemake.output[0])
