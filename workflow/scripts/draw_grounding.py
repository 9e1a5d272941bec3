from whodunk.grounding.figures import GroundingFigures
from whodunk.grounding.scores import GroundingResults
from whodunk.project.jobs import job

with job(snakemake):
    given = snakemake.input
    study = GroundingResults.read(given.features, given.truth, given.plan, given.predictions)
    figures = GroundingFigures(study, given.frames, snakemake.params.data.value)
    figures.predictions(snakemake.output.predictions)
    figures.attention(snakemake.output.attention)
    figures.curves(snakemake.output.training_curves)
