from whodunk.evaluate.scores import Study
from whodunk.jobs import job
from whodunk.report.figures import GroundingFigures

with job(snakemake):
    given = snakemake.input
    study = Study.read(given.features, given.truth, given.plan, given.predictions)
    figures = GroundingFigures(study, given.frames, snakemake.params.data.value)
    figures.predictions(snakemake.output.predictions)
    figures.attention(snakemake.output.attention)
    figures.curves(snakemake.output.training_curves)
