from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.sources import write_inputs
from whodunk.project.jobs import job

with job(snakemake):
    settings = GroundingSettings(**snakemake.params.settings)
    write_inputs(StoredClips(snakemake.input.features), settings, snakemake.output[0])
