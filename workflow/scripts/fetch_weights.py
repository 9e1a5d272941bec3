from whodunk.io.files import write_text
from whodunk.io.weights import locate_weights
from whodunk.project.jobs import job

with job(snakemake):
    weights = snakemake.params.weights
    if weights.value == "alexnet":  # torchvision fetches and keeps it, not the hub
        from whodunk.vision.backbones import load_backbone

        load_backbone(weights.value)
        place = "torchvision"
    else:
        place = str(locate_weights(weights.value))
    # Snakemake takes a rewritten input of the same content for unchanged, hence the stamp.
    write_text(snakemake.output[0], f"{place}\n{weights}\n")
