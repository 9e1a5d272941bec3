from whodunk.jobs import job
from whodunk.report.table import Table

with job(snakemake):
    table = Table.load(snakemake.input[0])
    table.write_csv(snakemake.output.csv)
    table.write_latex(snakemake.output.tex)
