import pandas as pd

from whodunk.io.csvfile import read_csv, write_csv
from whodunk.project.jobs import job

with job(snakemake):
    write_csv(pd.concat(map(read_csv, snakemake.input)), snakemake.output[0])
