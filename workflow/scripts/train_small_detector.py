from pathlib import Path

from whodunk.project.jobs import checkpoints, job
from whodunk.shipped.detector import train_shipped_detector
from whodunk.shipped.settings import ShippedSettings

with job(snakemake), checkpoints(snakemake) as folder:
    params = snakemake.params
    train_shipped_detector(
        params.data,
        params.labels and Path(params.labels),
        ShippedSettings(**params.settings),
        snakemake.output[0],
        Path(snakemake.config["results"], "cache"),
        folder / "detector.pt",
        params.seed,
        snakemake.threads - 1,
    )
