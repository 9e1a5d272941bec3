from pathlib import Path

from whodunk.detect.settings import DETR, SHIPPED, DetectSettings
from whodunk.detect.training.labels import read_labels
from whodunk.detect.training.score import compare_detectors
from whodunk.jobs import job

with job(snakemake):
    folder = Path(snakemake.params.labels)
    models = {"Faster R-CNN": snakemake.input.trained, "default": SHIPPED, "DETR": DETR}
    settings = DetectSettings(**snakemake.params.detect)
    table = compare_detectors(models, read_labels(folder)["val"], settings, f"{folder.name} val")
    table.save(snakemake.output[0])
