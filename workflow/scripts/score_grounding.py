from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.tables import GroundingTables
from whodunk.io.csvfile import write_csv
from whodunk.project.jobs import job

with job(snakemake):
    given, params = snakemake.input, snakemake.params
    study = GroundingResults.read(given.features, given.truth, given.plan, given.predictions)
    tables = GroundingTables(
        study, ProtocolSettings(**params.settings), params.data.value, params.games, params.recipe
    )
    tables.save(snakemake.output.tables)
    write_csv(tables.accuracies, snakemake.output.runs)
