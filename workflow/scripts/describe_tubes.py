from whodunk.features.tube_settings import TubeFeatures
from whodunk.jobs import job
from whodunk.pmil.describe import describe_shard

with job(snakemake):
    paths = snakemake.params.footage.value
    settings = TubeFeatures(**snakemake.params.settings)
    describe_shard(snakemake.input.tubes, paths, settings, snakemake.output[0])
