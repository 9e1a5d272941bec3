from whodunk.files import write_text
from whodunk.jobs import job
from whodunk.weights import locate_weights

with job(snakemake):
    write_text(snakemake.output[0], f"{locate_weights(snakemake.params.name)}\n")
