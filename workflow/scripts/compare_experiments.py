from whodunk.grounding.comparison import compare_experiments
from whodunk.grounding.protocol import Plan
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.stages import load_study, predict_actors
from whodunk.project.jobs import job

with job(snakemake):
    given, params, studies = snakemake.input, snakemake.params, {}
    for number, name in enumerate(params.names):
        clips, truth = load_study(given[f"features_{number}"], given.truth)
        gains = zip(params.variants, given[f"gains_{number}"], strict=True)
        made = {variant: predict_actors(clips, path) for variant, path in gains}
        studies[name] = GroundingResults(clips, truth, Plan.load(given.plans[number]), made)
    recipes = dict(zip(params.names, params.recipes, strict=True))
    table = compare_experiments(studies, recipes, params.variants, params.data.value, params.seed)
    table.save(snakemake.output[0])
