from dataclasses import replace

from whodunk.grounding.methods import method_runs, read_method
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.tables import GroundingTables
from whodunk.io.csvfile import write_csv
from whodunk.project.excerpts import as_sheets
from whodunk.project.jobs import job

with job(snakemake):
    given, params = snakemake.input, snakemake.params
    study = GroundingResults.read(given.features, given.truth, given.plan, given.predictions)
    protocol, methods = ProtocolSettings(**params.settings), {}
    for name, path in zip(params.methods, given.methods, strict=True):
        rows = read_method(path, as_sheets(params.sheets), protocol)
        methods[name] = method_runs(rows, study.clips.table, study.clips.array("times_s"))
    study = replace(study, methods=methods)
    tables = GroundingTables(study, protocol, params.data.value, params.games, params.recipe)
    tables.save(snakemake.output.tables)
    write_csv(tables.accuracies, snakemake.output.runs)
