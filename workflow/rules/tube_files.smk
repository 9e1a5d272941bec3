# The files and parameters of the tube study.

from whodunk.tubes.study_settings import TUBE_VARIANTS

TUBE_VIDEOS = SHEETS.videos[SHEETS.videos.action != ""].sort_values("video")
TUBE_FOOTAGE = footage_of(TUBE_VIDEOS.video)
PLAIN_RECIPES = {"paper": CONFIG.pmil.paper, "best": CONFIG.pmil.best}
MASKED_RECIPES = {
    "masked": CONFIG.pmil.masked,
    "foreground": CONFIG.pmil.masked.model_copy(update={"method": "foreground"}),
}
TUBE_RECIPES = PLAIN_RECIPES | MASKED_RECIPES
TUBE_METHODS = [
    method
    for method in (*METHODS, "foreground")
    if method in (*CONFIG.pmil.methods, *(recipe.method for recipe in TUBE_RECIPES.values()))
]
TUBE_TABLES = [f"tubes_table{number}" for number in (1, 2, 3, 4)]
TUBE_FIGURES = {
    name: f"{R}/figures/tubes_{name}.png"
    for name in ("proposals", "recall", "map", "probability", "cases")
}
TUBE_FILES = {
    method: [f"{R}/tubes/{method}/{shard}.h5" for shard in sorted(TUBE_SHARDS)]
    for method in TUBE_METHODS
}
TUBE_SCORES = {variant: f"{R}/predictions/tubes/{variant}.h5" for variant in TUBE_VARIANTS}

if TUBE_SHARDS and not CONFIG.model:
    TARGETS += [*tables(*TUBE_TABLES), *TUBE_FIGURES.values()]


wildcard_constraints:
    tube_recipe="|".join(PLAIN_RECIPES),
    masked_recipe="|".join(MASKED_RECIPES),
    tube_variant="|".join(TUBE_VARIANTS),


def tube_features(recipe):
    return [f"{R}/tube_features/{recipe}/{shard}.h5" for shard in sorted(TUBE_SHARDS)]


def recipe_tubes(wildcards):
    recipe = TUBE_RECIPES[wildcards.get("tube_recipe") or wildcards.masked_recipe]
    return f"{R}/tubes/{recipe.method}/{wildcards.shard}.h5"


def tube_actions(split):
    rows = TUBE_VIDEOS[TUBE_VIDEOS.split == split]
    return dict(zip(rows.video, rows.action))


def tube_recipe_of(wildcards):
    return TUBE_RECIPES[TUBE_VARIANTS[wildcards.tube_variant].recipe]


def tube_proposal_settings(wildcards):
    method = tube_recipe_of(wildcards).method
    return {method: settings(CONFIG.tubes.of(method))} if method in METHODS else {}
