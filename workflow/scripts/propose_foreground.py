from whodunk.project.jobs import job
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.foreground.shards import propose_shard

with job(snakemake):
    files = snakemake.input
    propose_shard(Foreground.load(files.foreground), files.frames, snakemake.output[0])
