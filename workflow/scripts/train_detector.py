import logging

from whodunk.project.jobs import job
from whodunk.vision.detection.settings import DetectSettings, TrainingSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.detection.training.score import compare_detectors
from whodunk.vision.detection.training.train_rcnn import train_rcnn

with job(snakemake):
    settings, path = TrainingSettings(**snakemake.params.training), snakemake.output[0]
    pictures = read_labels(settings.labels)
    train_rcnn(pictures["train"], path, settings, snakemake.params.seed, snakemake.threads - 1)
    table = compare_detectors({"trained": path}, pictures["val"], DetectSettings(), "val")
    logging.getLogger("whodunk").info("%s\n%s", table.full_caption, table.cells.to_string())
