from whodunk.detect.settings import TrainingSettings
from whodunk.detect.training.labels import read_labels
from whodunk.detect.training.rendered import rendered_scenes
from whodunk.detect.training.train_small import train_small
from whodunk.jobs import job

with job(snakemake):
    pictures = read_labels(TrainingSettings(labels=snakemake.params.labels).labels)["train"]
    path, workers = snakemake.output[0], snakemake.threads - 1
    train_small(pictures, rendered_scenes(), path, snakemake.params.seed, workers)
