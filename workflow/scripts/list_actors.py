from whodunk.grounding.stages import list_actors, load_study
from whodunk.io.csvfile import write_csv
from whodunk.project.jobs import job

with job(snakemake):
    clips, truth = load_study(snakemake.input.features, snakemake.input.truth)
    actors = list_actors(clips, truth, snakemake.input.gains, snakemake.input.shirts)
    write_csv(actors, snakemake.output[0])
