from whodunk.grounding.settings import INPUT_SETTINGS
from whodunk.grounding.variants import STUDIED, VARIANTS

GROUNDING_TABLES = ["table1", "table2", "table3", "table4", "table5", "baselines"]
GROUNDING_FIGURES = {
    name: f"{R}/figures/{name}.png" for name in ("predictions", "attention", "training_curves")
}
FINETUNE = CONFIG.grounding.finetune

if GAMES and not CONFIG.model:
    TARGETS += [*tables(*GROUNDING_TABLES), *GROUNDING_FIGURES.values()]
if GAMES:
    TARGETS += [R / "events.csv", R / "predictions.csv"]


wildcard_constraints:
    variant="|".join(VARIANTS),


# The plan holds the boxes of the supervised clips, and training reads no others.
rule plan_runs:
    input:
        features=per_game("features"),
        truth=per_game("truth"),
        events=R / "events.csv",
    output:
        R / "grounding/plan.json",
    log:
        R / "logs/plan_runs.log",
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
        features=per_game("features"),
    output:
        R / "grounding/inputs.h5",
    log:
        R / "logs/fit_inputs.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=30,
        gpu=0,
    params:
        settings=CONFIG.grounding.model_dump(include=INPUT_SETTINGS),
        code=code_of("fit_inputs"),
    script:
        "../scripts/fit_inputs.py"


rule train_grounding:
    input:
        features=per_game("features"),
        inputs=R / "grounding/inputs.h5",
        plan=R / "grounding/plan.json",
        frames=per_game("frames") if FINETUNE else [],
        weights=weights(BACKBONE) if FINETUNE and BACKBONE else [],
    output:
        model=R / "models/{variant}.safetensors",
        gains=R / "grounding/gains/{variant}.h5",
    log:
        R / "logs/train_grounding/{variant}.log",
    conda:
        ENVIRONMENT
    threads: 4 if FINETUNE else 1
    resources:
        mem_mb=16000 if FINETUNE else 3000,
        runtime=2880 if FINETUNE else 60,
        gpu=int(FINETUNE),
    params:
        settings=settings(CONFIG.grounding),
        seed=CONFIG.seed,
        sport=CONFIG.sport,
        code=code_of("train_grounding"),
    script:
        "../scripts/train_grounding.py"


rule apply_model:
    input:
        features=per_game("features"),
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
        features=per_game("features"),
        gains=expand(R / "grounding/gains/{variant}.h5", variant=STUDIED),
    output:
        expand(R / "grounding/predictions/{variant}.h5", variant=STUDIED),
    log:
        R / "logs/predict_actors.log",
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
        features=per_game("features"),
        truth=per_game("truth"),
        gains=R / ("grounding/applied.h5" if CONFIG.model else "grounding/gains/final.h5"),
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
        features=per_game("features"),
        truth=per_game("truth"),
        plan=R / "grounding/plan.json",
        predictions=expand(R / "grounding/predictions/{variant}.h5", variant=STUDIED),
    output:
        tables=expand(R / "scores/{name}.json", name=GROUNDING_TABLES),
        runs=R / "scores/runs.csv",
    log:
        R / "logs/score_grounding.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        games=GAMES,
        recipe=CONFIG.recipe,
        data=DATA_NAME,
        settings=settings(CONFIG.protocol),
        code=code_of("score_grounding"),
    script:
        "../scripts/score_grounding.py"


rule draw_grounding:
    input:
        features=per_game("features"),
        truth=per_game("truth"),
        plan=R / "grounding/plan.json",
        predictions=expand(R / "grounding/predictions/{variant}.h5", variant=STUDIED),
        frames=per_game("frames"),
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
