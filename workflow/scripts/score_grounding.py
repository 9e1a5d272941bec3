from whodunk.csvfile import write_csv
from whodunk.evaluate.scores import Study
from whodunk.evaluate.tables import GroundingTables
from whodunk.grounding.settings import ProtocolSettings
from whodunk.jobs import job

with job(snakemake):
    given, params = snakemake.input, snakemake.params
    study = Study.read(given.features, given.truth, given.plan, given.predictions)
    tables = GroundingTables(
        study, ProtocolSettings(**params.settings), params.data.value, params.games
    )
    tables.save(snakemake.output.tables)
    write_csv(tables.accuracies, snakemake.output.runs)
