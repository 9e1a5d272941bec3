from whodunk.io.files import write_text
from whodunk.io.weights import locate_weights
from whodunk.project.jobs import job

with job(snakemake):
    # Snakemake takes a rewritten input of the same content for unchanged, hence the stamp.
    weights = snakemake.params.weights
    write_text(snakemake.output[0], f"{locate_weights(weights.value)}\n{weights}\n")
