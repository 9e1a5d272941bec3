from pathlib import Path

from whodunk.project.jobs import job
from whodunk.vision.detection.settings import DETR, SHIPPED, DetectSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.detection.training.score import compare_detectors

with job(snakemake):
    folder = Path(snakemake.params.labels)
    models = {"Faster R-CNN": snakemake.input.trained, "default": SHIPPED, "DETR": DETR}
    settings = DetectSettings(**snakemake.params.detect)
    table = compare_detectors(models, read_labels(folder)["val"], settings, f"{folder.name} val")
    table.save(snakemake.output[0])
