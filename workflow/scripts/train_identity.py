from pathlib import Path

from whodunk.project.jobs import checkpoints, job
from whodunk.shipped.identity import train_shipped_identity
from whodunk.shipped.settings import ShippedSettings

with job(snakemake), checkpoints(snakemake) as folder:
    params, output = snakemake.params, snakemake.output
    settings, cache = ShippedSettings(**params.settings), Path(snakemake.config["results"], "cache")
    about = cache, folder, params.seed, snakemake.threads - 1
    train_shipped_identity(params.data, settings, output.kits, output.numbers, *about)
