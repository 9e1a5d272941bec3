from whodunk.project.excerpts import as_sheets
from whodunk.project.jobs import job
from whodunk.tubes.overlaps import measure_tubes

with job(snakemake):
    sheets = as_sheets(snakemake.params.sheets)
    measure_tubes(sheets, dict(snakemake.input.items()), snakemake.output[0])
