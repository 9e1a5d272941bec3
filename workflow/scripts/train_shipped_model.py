from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.stages import load_study
from whodunk.project.jobs import job
from whodunk.project.sports import SPORTS
from whodunk.shipped.shooter import train_shipped_shooter

with job(snakemake):
    params = snakemake.params
    train_shipped_shooter(
        *load_study(snakemake.input.features, snakemake.input.truth),
        SPORTS[params.sport],
        GroundingSettings(**params.settings),
        ProtocolSettings(**params.protocol),
        params.seed,
    ).save(snakemake.output[0])
