from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.stages import load_study, plan_study
from whodunk.project.jobs import job

with job(snakemake):
    clips, truth = load_study(snakemake.input.features, snakemake.input.truth)
    settings = ProtocolSettings(**snakemake.params.settings)
    plan_study(clips, truth, settings, snakemake.params.seed).save(snakemake.output[0])
