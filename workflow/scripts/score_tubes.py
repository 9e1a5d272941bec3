from whodunk.evaluate.tube_study import Study
from whodunk.jobs import job
from whodunk.report.tube_tables import all_tables

with job(snakemake):
    params = snakemake.params
    study = Study.load(params.data.value, params.videos, params.methods, snakemake.input)
    for table, path in zip(all_tables(study, snakemake.params.seed), snakemake.output, strict=True):
        table.save(path)
