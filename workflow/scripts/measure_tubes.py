from whodunk.evaluate.tube_overlaps import measure_tubes
from whodunk.excerpts import as_sheets
from whodunk.jobs import job

with job(snakemake):
    sheets = as_sheets(snakemake.params.sheets)
    measure_tubes(sheets, dict(snakemake.input.items()), snakemake.output[0])
