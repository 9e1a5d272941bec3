import os
from dataclasses import replace

from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.stages import load_study, plan_study
from whodunk.io.csvfile import write_csv
from whodunk.project.jobs import job

with job(snakemake):
    given, made, params = snakemake.input, snakemake.output, snakemake.params
    clips, truth = load_study(given.features, given.truth)
    plan = plan_study(clips, truth, ProtocolSettings(**params.settings), params.seed)
    features = [os.path.relpath(path, os.path.dirname(made.plan)) for path in given.features]
    replace(plan, features=features).save(made.plan)
    write_csv(plan.draws(clips.table), made.draws)
