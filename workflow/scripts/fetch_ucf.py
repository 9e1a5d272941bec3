from pathlib import Path

from whodunk.jobs import job
from whodunk.ucf import fetch_ucf

with job(snakemake):
    fetch_ucf(snakemake.params.url, Path(snakemake.params.folder))
