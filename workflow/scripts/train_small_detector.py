from whodunk.demo.stills import rendered_scenes
from whodunk.project.jobs import job
from whodunk.vision.detection.settings import TrainingSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.detection.training.train_small import train_small

with job(snakemake):
    pictures = read_labels(TrainingSettings(labels=snakemake.params.labels).labels)["train"]
    path, workers = snakemake.output[0], snakemake.threads - 1
    train_small(pictures, rendered_scenes(), path, snakemake.params.seed, workers)
