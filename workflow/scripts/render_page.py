from whodunk.apps.report.page import Results, write_page
from whodunk.project.jobs import job

with job(snakemake):
    results = Results(**{name: files for name, files in snakemake.input.items() if files})
    write_page(snakemake.output[0], results, snakemake.params.data.value, snakemake.params.settings)
