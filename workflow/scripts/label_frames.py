from whodunk.jobs import job
from whodunk.sheets import read_sheets
from whodunk.truth import label_frames

with job(snakemake):
    sheets = read_sheets(snakemake.params.data)
    label_frames(sheets, snakemake.wildcards.game, snakemake.input.frames, snakemake.output[0])
