from whodunk.grounding.features.extract import extract_features
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.project.jobs import job

with job(snakemake):
    settings = FeatureSettings(**snakemake.params.settings)
    extract_features(
        snakemake.input.frames, snakemake.input.candidates, settings, snakemake.output[0]
    )
