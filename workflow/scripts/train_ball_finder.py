from whodunk.project.jobs import checkpoints, job
from whodunk.shipped.ball import train_shipped_ball
from whodunk.shipped.settings import ShippedSettings

with job(snakemake), checkpoints(snakemake) as folder:
    params, path = snakemake.params, snakemake.output[0]
    settings = ShippedSettings(**params.settings)
    train_shipped_ball(params.data, settings, path, folder, params.seed, snakemake.threads - 1)
