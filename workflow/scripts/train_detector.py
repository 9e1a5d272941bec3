import logging

from whodunk.project.jobs import checkpoints, job
from whodunk.vision.detection.settings import DetectSettings, TrainingSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.detection.training.score import compare_detectors
from whodunk.vision.detection.training.train_rcnn import train_rcnn

with job(snakemake), checkpoints(snakemake) as folder:
    settings, path = TrainingSettings(**snakemake.params.training), snakemake.output[0]
    pictures = read_labels(settings.labels)
    seed, workers = snakemake.params.seed, snakemake.threads - 1
    train_rcnn(pictures["train"], path, settings, seed, workers, folder / "detector.pt")
    table = compare_detectors({"trained": path}, pictures["val"], DetectSettings(), "val")
    logging.getLogger("whodunk").info("%s\n%s", table.full_caption, table.cells.to_string())
