from whodunk.evaluate.tube_study import Study
from whodunk.jobs import job
from whodunk.report.tube_figures import save_figures

with job(snakemake):
    params = snakemake.params
    videos = [row | {"path": params.footage.value[row["video"]]} for row in params.videos]
    study = Study.load(params.data.value, videos, params.methods, snakemake.input)
    save_figures(study, snakemake.input, snakemake.output)
