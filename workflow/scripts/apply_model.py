from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.variant import apply_model
from whodunk.project.jobs import job

with job(snakemake):
    apply_model(snakemake.input.model, StoredClips(snakemake.input.features), snakemake.output[0])
