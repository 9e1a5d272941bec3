from whodunk.project.jobs import job
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.foreground.shards import mask_shard

with job(snakemake):
    files = snakemake.input
    mask_shard(Foreground.load(files.foreground), files.frames, files.tubes, snakemake.output[0])
