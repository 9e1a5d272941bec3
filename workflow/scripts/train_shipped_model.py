from whodunk.project.jobs import checkpoints, job
from whodunk.shipped.settings import ShippedSettings
from whodunk.shipped.shooter import train_shipped_shooter

with job(snakemake), checkpoints(snakemake) as folder:
    params, settings = snakemake.params, ShippedSettings(**snakemake.params.settings)
    train_shipped_shooter(params.data, settings, folder, params.seed).save(snakemake.output[0])
