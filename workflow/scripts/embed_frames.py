from whodunk.project.jobs import job
from whodunk.tubes.feature_settings import MaskedFeatures
from whodunk.tubes.foreground.embed import embed_shard

with job(snakemake):
    params = snakemake.params
    embed_shard(params.footage.value, MaskedFeatures(**params.settings), snakemake.output[0])
