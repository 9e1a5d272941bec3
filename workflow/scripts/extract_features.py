from whodunk.grounding.features.embed import embed_clips
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.project.jobs import job

with job(snakemake):
    settings = FeatureSettings(**snakemake.params.settings)
    embed_clips(snakemake.input.frames, snakemake.input.candidates, settings, snakemake.output[0])
