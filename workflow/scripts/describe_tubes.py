from whodunk.project.jobs import job
from whodunk.tubes.describe import describe_shard
from whodunk.tubes.feature_settings import TubeFeatures

with job(snakemake):
    paths = snakemake.params.footage.value
    settings = TubeFeatures(**snakemake.params.settings)
    describe_shard(snakemake.input.tubes, paths, settings, snakemake.output[0])
