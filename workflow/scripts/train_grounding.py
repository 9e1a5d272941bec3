from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import make_task
from whodunk.grounding.protocol import Plan
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.sources import read_inputs
from whodunk.grounding.train_stage import train_variant
from whodunk.grounding.variants import VARIANTS
from whodunk.project.jobs import checkpoints, job
from whodunk.project.sports import SPORTS

with job(snakemake), checkpoints(snakemake) as folder:
    files, params, name = snakemake.input, snakemake.params, snakemake.wildcards.variant
    clips, settings = StoredClips(files.features), GroundingSettings(**params.settings)
    runs = Plan.load(files.plan).runs[name]
    task = make_task(VARIANTS[name], runs, clips, SPORTS[params.sport], settings, params.seed)
    inputs, frozen = read_inputs(files.inputs, clips, settings)
    trained = train_variant(task, clips, inputs, frozen, files.frames, folder)
    trained.save(snakemake.output.model, snakemake.output.gains)
