from pathlib import Path

from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.protocol import Plan
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.variant import train_variant
from whodunk.project.jobs import fingerprint, job

with job(snakemake):
    variant = snakemake.wildcards.variant
    train_variant(
        variant,
        Plan.load(snakemake.input.plan).runs[variant],
        StoredClips(snakemake.input.features),
        GroundingSettings(**snakemake.params.settings),
        snakemake.params.seed,
        snakemake.output.model,
        snakemake.output.gains,
        snakemake.input.frames,
        Path(snakemake.params.checkpoints, fingerprint(snakemake)),
    )
