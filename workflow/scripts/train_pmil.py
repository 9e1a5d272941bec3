from whodunk.project.jobs import job
from whodunk.tubes.feature_settings import MaskedFeatures, TubeFeatures
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.model import train_model
from whodunk.tubes.study_settings import TUBE_VARIANTS, Training

with job(snakemake):
    params, masked = snakemake.params, snakemake.input.foreground
    train_model(
        snakemake.input.features,
        params.actions,
        TUBE_VARIANTS[snakemake.wildcards.tube_variant],
        (MaskedFeatures if masked else TubeFeatures)(**params.features),
        params.proposals,
        Training(**params.training),
        params.seed,
        Foreground.load(masked) if masked else None,
    ).save(snakemake.output[0])
