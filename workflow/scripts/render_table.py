from whodunk.io.table import Table
from whodunk.project.jobs import job

with job(snakemake):
    table = Table.load(snakemake.input[0])
    table.write_csv(snakemake.output.csv)
    table.write_latex(snakemake.output.tex)
