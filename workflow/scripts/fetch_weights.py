from whodunk.files import write_text
from whodunk.jobs import job
from whodunk.weights import locate_weights

with job(snakemake):
    # Snakemake takes a rewritten input of the same content for unchanged, hence the stamp.
    weights = snakemake.params.weights
    write_text(snakemake.output[0], f"{locate_weights(weights.value)}\n{weights}\n")
