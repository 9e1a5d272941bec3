from whodunk.evaluate.tube_overlaps import measure_tubes
from whodunk.jobs import job
from whodunk.sheets import read_sheets

with job(snakemake):
    sheets = read_sheets(snakemake.params.data)
    measure_tubes(sheets, dict(snakemake.input.items()), snakemake.output[0])
