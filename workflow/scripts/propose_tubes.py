from whodunk.project.jobs import job
from whodunk.tubes.propose import propose_each
from whodunk.tubes.settings import TubeSettings
from whodunk.tubes.tubefile import write_tubes

with job(snakemake):
    params = snakemake.params
    settings = TubeSettings(**params.settings)
    paths = params.footage.value
    tubes = propose_each(list(paths.values()), snakemake.wildcards.method, settings)
    write_tubes(snakemake.output[0], zip(paths, tubes, strict=True), params.settings)
