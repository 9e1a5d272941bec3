from whodunk.io.files import write_text
from whodunk.io.latex import bare_tabular, whole_float
from whodunk.io.table import Table
from whodunk.project.jobs import job

with job(snakemake):
    table, made = Table.load(snakemake.input[0]), snakemake.output
    table.write_csv(made.csv)
    write_text(made.tex, whole_float(table, snakemake.params.label))
    write_text(made.tabular, bare_tabular(table))
