from whodunk.features.tube_settings import TubeFeatures
from whodunk.jobs import job
from whodunk.pmil.describe import describe_shard

with job(snakemake):
    paths = dict(zip(snakemake.params.names, snakemake.input.videos, strict=True))
    settings = TubeFeatures(**snakemake.params.settings)
    describe_shard(snakemake.input.tubes, paths, settings, snakemake.output[0])
