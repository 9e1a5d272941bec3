import pandas as pd

from whodunk.grounding.events import list_events
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.sheets.roster import Lineup
from whodunk.project.excerpts import as_sheets
from whodunk.project.jobs import job

with job(snakemake):
    params, names = snakemake.params, ("shots", "aligned", "found", "placed")
    tables = {name: read_csv(path) for name in names if (path := snakemake.input.get(name))}
    sheets, needs_action = as_sheets(params.sheets), params.needs_action
    events = [
        list_events(sheets, game, **tables, needs_action=needs_action, lineup=Lineup(**lineup))
        for game, lineup in params.games.items()
    ]
    write_csv(pd.concat(events), snakemake.output[0])
