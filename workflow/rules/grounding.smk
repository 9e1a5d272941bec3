from whodunk.grounding.settings import INPUT_SETTINGS
from whodunk.grounding.variants import STUDIED, VARIANTS

GROUNDING_TABLES = ["table1", "table2", "table3", "table4", "table5", "baselines"]
GROUNDING_FIGURES = {
    name: f"{R}/figures/{name}.png" for name in ("predictions", "attention", "training_curves")
}

if GAMES and not CONFIG.model:
    TARGETS += [*tables(*GROUNDING_TABLES), *GROUNDING_FIGURES.values(), R / "draws.csv"]
if GAMES:
    TARGETS += [R / "events.csv", R / "predictions.csv"]


wildcard_constraints:
    variant="|".join(VARIANTS),


# The plan holds the boxes of the supervised clips, and training reads no others.
rule plan_runs:
    input:
        features=study_features,
        truth=shard_files("truth"),
        events=R / "events.csv",
    output:
        plan=R / "{study}grounding/plan.json",
        draws=R / "{study}draws.csv",
    log:
        R / "{study}logs/plan_runs.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        settings=settings(CONFIG.protocol),
        seed=CONFIG.seed,
        code=code_of("plan_runs"),
    script:
        "../scripts/plan_runs.py"


rule fit_inputs:
    input:
        features=study_features,
    output:
        R / "{study}grounding/inputs.h5",
    log:
        R / "{study}logs/fit_inputs.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=30,
        gpu=0,
    params:
        settings=lambda w: config_of(w).grounding.model_dump(include=INPUT_SETTINGS),
        code=code_of("fit_inputs"),
    script:
        "../scripts/fit_inputs.py"


rule train_grounding:
    input:
        unpack(finetuning_inputs),
        features=study_features,
        inputs=R / "{study}grounding/inputs.h5",
        plan=R / "{study}grounding/plan.json",
    output:
        model=R / "{study}models/{variant}.safetensors",
        gains=R / "{study}grounding/gains/{variant}.h5",
    log:
        R / "{study}logs/train_grounding/{variant}.log",
    conda:
        ENVIRONMENT
    threads: if_finetuned(4, 1)
    resources:
        mem_mb=if_finetuned(16000, 3000),
        runtime=if_finetuned(2880, 60),
        gpu=if_finetuned(1, 0),
    params:
        settings=settings_of("grounding"),
        seed=CONFIG.seed,
        sport=CONFIG.sport,
        code=code_of("train_grounding"),
    script:
        "../scripts/train_grounding.py"


rule apply_model:
    input:
        features=shard_files("features"),
        model=CONFIG.model or [],
    output:
        R / "grounding/applied.h5",
    log:
        R / "logs/apply_model.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        model=model_file(CONFIG.model) if CONFIG.model else {},
        code=code_of("apply_model"),
    script:
        "../scripts/apply_model.py"


rule predict_actors:
    input:
        features=study_features,
        gains=expand(R / "{{study}}grounding/gains/{variant}.h5", variant=STUDIED),
    output:
        expand(R / "{{study}}grounding/predictions/{variant}.h5", variant=STUDIED),
    log:
        R / "{study}logs/predict_actors.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        code=code_of("predict_actors"),
    script:
        "../scripts/predict_actors.py"


# The final model's box in every frame of every clip.
rule list_actors:
    input:
        features=shard_files("features"),
        truth=shard_files("truth"),
        gains=R / ("grounding/applied.h5" if CONFIG.model else "grounding/gains/final.h5"),
        shirts=expand(R / "shirts/{game}.h5", game=LOGGED_GAMES),
    output:
        report(R / "predictions.csv", caption="../report/predictions.rst", category="Plays"),
    log:
        R / "logs/list_actors.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        code=code_of("list_actors"),
    script:
        "../scripts/list_actors.py"


rule score_grounding:
    input:
        features=study_features,
        truth=shard_files("truth"),
        plan=R / "{study}grounding/plan.json",
        predictions=expand(R / "{{study}}grounding/predictions/{variant}.h5", variant=STUDIED),
        methods=list(CONFIG.methods.values()),
    output:
        tables=expand(R / "{{study}}scores/{name}.json", name=GROUNDING_TABLES),
        runs=R / "{study}scores/runs.csv",
    log:
        R / "{study}logs/score_grounding.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        games=GAMES,
        recipe=lambda wildcards: config_of(wildcards).recipe,
        methods=list(CONFIG.methods),
        method_files=method_files,
        sheets=EXCERPTS.of(SHEETS.videos.video if CONFIG.methods else [], "videos"),
        data=DATA_NAME,
        settings=settings(CONFIG.protocol),
        code=code_of("score_grounding"),
    script:
        "../scripts/score_grounding.py"


rule draw_grounding:
    input:
        features=shard_files("features"),
        truth=shard_files("truth"),
        plan=R / "grounding/plan.json",
        predictions=expand(R / "grounding/predictions/{variant}.h5", variant=STUDIED),
        frames=shard_files("frames"),
    output:
        **{name: report(path, category="Figures") for name, path in GROUNDING_FIGURES.items()},
        pdf=[Path(path).with_suffix(".pdf") for path in GROUNDING_FIGURES.values()],
    log:
        R / "logs/draw_grounding.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        data=DATA_NAME,
        code=code_of("draw_grounding"),
    script:
        "../scripts/draw_grounding.py"
