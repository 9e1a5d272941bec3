from whodunk.jobs import job
from whodunk.tubes.propose import propose_each
from whodunk.tubes.settings import TubeSettings
from whodunk.tubes.tubefile import write_tubes

with job(snakemake):
    params = snakemake.params
    settings = TubeSettings(**params.settings)
    tubes = propose_each(snakemake.input.videos, snakemake.wildcards.method, settings)
    write_tubes(snakemake.output[0], zip(params.names, tubes, strict=True), params.settings)
