from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.train_stage import apply_model
from whodunk.project.jobs import job

with job(snakemake):
    applied = apply_model(snakemake.input.model, StoredClips(snakemake.input.features))
    applied.save_scores(snakemake.output[0])
