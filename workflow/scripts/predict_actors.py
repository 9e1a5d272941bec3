from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.stages import predict_actors, write_predictions
from whodunk.project.jobs import job

with job(snakemake):
    clips = StoredClips(snakemake.input.features)
    for gains, path in zip(snakemake.input.gains, snakemake.output, strict=True):
        write_predictions(path, predict_actors(clips, gains))
