from whodunk.jobs import job
from whodunk.report.page import Results, write_page

with job(snakemake):
    results = Results(**{name: files for name, files in snakemake.input.items() if files})
    write_page(snakemake.output[0], results, snakemake.params.data.value, snakemake.params.settings)
