from whodunk.grounding.labels import label_frames
from whodunk.io.csvfile import read_csv
from whodunk.project.excerpts import as_sheets
from whodunk.project.jobs import job

with job(snakemake):
    sheets = as_sheets(snakemake.params.sheets)
    events = read_csv(snakemake.input.events)
    label_frames(sheets, snakemake.input.frames, events, snakemake.output[0])
