from whodunk.features.extract import extract_features
from whodunk.features.settings import FeatureSettings
from whodunk.jobs import job

with job(snakemake):
    settings = FeatureSettings(**snakemake.params.settings)
    extract_features(
        snakemake.input.frames, snakemake.input.candidates, settings, snakemake.output[0]
    )
