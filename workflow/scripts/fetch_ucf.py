from pathlib import Path

from whodunk.project.jobs import job
from whodunk.tubes.ucf import fetch_ucf

with job(snakemake):
    fetch_ucf(snakemake.params.url, Path(snakemake.params.folder))
