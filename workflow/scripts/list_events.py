from whodunk.grounding.events import list_events
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.project.excerpts import as_sheets
from whodunk.project.jobs import job

with job(snakemake):
    given = snakemake.input
    shots, aligned = (read_csv(p) if (p := given.get(k)) else None for k in ("shots", "aligned"))
    events = list_events(
        as_sheets(snakemake.params.sheets), snakemake.wildcards.game, shots, aligned
    )
    write_csv(events, snakemake.output[0])
