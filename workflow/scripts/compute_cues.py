from whodunk.grounding.features.cues import write_features
from whodunk.project.jobs import job
from whodunk.project.sports import SPORTS

with job(snakemake):
    files, sport = snakemake.input, SPORTS[snakemake.params.sport]
    write_features(files.frames, files.candidates, files.embeddings, sport, snakemake.output[0])
