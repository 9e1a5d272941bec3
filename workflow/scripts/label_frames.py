from whodunk.csvfile import read_csv
from whodunk.excerpts import as_sheets
from whodunk.jobs import job
from whodunk.truth import label_frames

with job(snakemake):
    sheets = as_sheets(snakemake.params.sheets)
    events = read_csv(snakemake.input.events)
    label_frames(
        sheets, snakemake.wildcards.game, snakemake.input.frames, events, snakemake.output[0]
    )
