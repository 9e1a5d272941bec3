from whodunk.project.jobs import job
from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.model import train_model
from whodunk.tubes.study_settings import TUBE_VARIANTS, Training

with job(snakemake):
    train_model(
        snakemake.input,
        snakemake.params.actions,
        TUBE_VARIANTS[snakemake.wildcards.tube_variant],
        TubeFeatures(**snakemake.params.features),
        snakemake.params.proposals,
        Training(**snakemake.params.training),
        snakemake.params.seed,
    ).save(snakemake.output[0])
