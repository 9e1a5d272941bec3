from whodunk.project.jobs import job
from whodunk.tubes.figures import save_figures
from whodunk.tubes.scores import TubeResults

with job(snakemake):
    params = snakemake.params
    videos = [row | {"path": params.footage.value[row["video"]]} for row in params.videos]
    study = TubeResults.load(params.data.value, videos, params.methods, snakemake.input)
    save_figures(study, snakemake.input, snakemake.output)
