from whodunk.grounding.fit import fit_on_all_boxes
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.stages import load_study
from whodunk.project.jobs import job

with job(snakemake):
    clips, truth = load_study(snakemake.input.features, snakemake.input.truth)
    settings = GroundingSettings(**snakemake.params.settings)
    fit_on_all_boxes(clips, truth, settings, snakemake.params.seed).save(snakemake.output[0])
