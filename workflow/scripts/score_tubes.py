from whodunk.project.jobs import job
from whodunk.tubes.scores import TubeResults
from whodunk.tubes.tables import all_tables

with job(snakemake):
    params = snakemake.params
    study = TubeResults.load(params.data.value, params.videos, params.methods, snakemake.input)
    for table, path in zip(all_tables(study, snakemake.params.seed), snakemake.output, strict=True):
        table.save(path)
