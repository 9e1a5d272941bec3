from whodunk.io.csvfile import write_csv
from whodunk.project.jobs import job
from whodunk.tubes.model import TubeModel
from whodunk.tubes.predictions import predict
from whodunk.tubes.study_settings import TUBE_VARIANTS

with job(snakemake):
    for index, variant in enumerate(TUBE_VARIANTS.values()):
        model = TubeModel.load(snakemake.input.models[index])
        predictions = predict(model, snakemake.input[variant.recipe], snakemake.params.videos)
        predictions.save(snakemake.output.scores[index])
        write_csv(predictions.detections(), snakemake.output.detections[index])
