from whodunk.project.jobs import job
from whodunk.tubes.foreground.shards import fit_foreground

with job(snakemake):
    fit_foreground(snakemake.input, snakemake.params.videos).save(snakemake.output[0])
