from whodunk.files import write_text
from whodunk.jobs import job
from whodunk.weights import locate_weights

with job(snakemake):
    # Snakemake takes a rewritten input of the same content for unchanged, hence the stamp.
    folder = locate_weights(snakemake.params.name)
    write_text(snakemake.output[0], f"{folder}\n{snakemake.params.stamp}\n")
