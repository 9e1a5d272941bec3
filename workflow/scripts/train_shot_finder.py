from pathlib import Path

from whodunk.project.jobs import job
from whodunk.shipped.settings import ShippedSettings
from whodunk.shipped.shots import train_shipped_shots

with job(snakemake):
    params, cache = snakemake.params, Path(snakemake.config["results"], "cache")
    settings = ShippedSettings(**params.settings)
    train_shipped_shots(params.data, settings, snakemake.output[0], cache, params.seed)
