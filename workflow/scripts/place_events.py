from whodunk.io.csvfile import write_csv
from whodunk.locate.shots import list_placed
from whodunk.project.jobs import job

with job(snakemake):
    params = snakemake.params
    write_csv(list_placed(params.footage.value, params.times), snakemake.output[0])
