# The tube study: features, PMIL and results for the videos that have an action.


include: "tube_files.smk"
include: "foreground.smk"


rule fetch_ucf:
    # The output only marks the download, so that Snakemake never deletes the footage.
    output:
        touch(R / "fetched_ucf.txt"),
    log:
        R / "logs/fetch_ucf.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
        gpu=0,
    params:
        url=CONFIG.pmil.ucf_url,
        folder=str(CONFIG.pmil.ucf_folder),
    script:
        "../scripts/fetch_ucf.py"


rule describe_tubes:
    input:
        tubes=recipe_tubes,
        videos=shard_rendered,
        weights=lambda w: weights(TUBE_RECIPES[w.tube_recipe].backbone),
    output:
        R / "tube_features/{tube_recipe}/{shard}.h5",
    log:
        R / "logs/describe_tubes/{tube_recipe}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        footage=shard_footage,
        settings=lambda w: settings(TUBE_RECIPES[w.tube_recipe]),
        code=code_of("describe_tubes"),
    script:
        "../scripts/describe_tubes.py"


rule train_pmil:
    input:
        features=lambda w: tube_features(TUBE_VARIANTS[w.tube_variant].recipe),
        foreground=lambda w: FOREGROUND if tube_recipe_of(w) in MASKED_RECIPES.values() else [],
    output:
        R / "models/tubes-{tube_variant}.safetensors",
    log:
        R / "logs/train_pmil/{tube_variant}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=120,
        gpu=0,
    params:
        actions=tube_actions("train"),
        features=lambda w: settings(tube_recipe_of(w)),
        proposals=tube_proposal_settings,
        training=settings(CONFIG.pmil.training),
        seed=CONFIG.seed,
        code=code_of("train_pmil"),
    script:
        "../scripts/train_pmil.py"


rule predict_tubes:
    input:
        **{recipe: tube_features(recipe) for recipe in TUBE_RECIPES},
        models=expand(R / "models/tubes-{variant}.safetensors", variant=TUBE_VARIANTS),
    output:
        scores=list(TUBE_SCORES.values()),
        detections=expand(R / "predictions/tubes/{variant}.csv", variant=TUBE_VARIANTS),
    log:
        R / "logs/predict_tubes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        videos=list(tube_actions("test")),
        code=code_of("predict_tubes"),
    script:
        "../scripts/predict_tubes.py"


rule measure_tubes:
    input:
        **TUBE_FILES,
    output:
        R / "scores/tube_overlaps.h5",
    log:
        R / "logs/measure_tubes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        sheets=EXCERPTS.of(TUBE_VIDEOS.video, "videos", "boxes"),
        footage=TUBE_FOOTAGE,
        code=code_of("measure_tubes"),
    script:
        "../scripts/measure_tubes.py"


rule score_tubes:
    input:
        **TUBE_SCORES,
        overlaps=rules.measure_tubes.output[0],
    output:
        expand(R / "scores/{name}.json", name=TUBE_TABLES),
    log:
        R / "logs/score_tubes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
        gpu=0,
    params:
        videos=TUBE_VIDEOS[["video", "action", "split"]].to_dict("records"),
        data=DATA_NAME,
        methods=TUBE_METHODS,
        seed=CONFIG.seed,
        code=code_of("score_tubes"),
    script:
        "../scripts/score_tubes.py"


rule plot_tubes:
    input:
        **TUBE_SCORES,
        **TUBE_FILES,
        overlaps=rules.measure_tubes.output[0],
    output:
        **{name: report(path, category="Figures") for name, path in TUBE_FIGURES.items()},
        pdf=[Path(path).with_suffix(".pdf") for path in TUBE_FIGURES.values()],
    log:
        R / "logs/plot_tubes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        videos=TUBE_VIDEOS[["video", "action", "split"]].to_dict("records"),
        footage=TUBE_FOOTAGE,
        data=DATA_NAME,
        methods=TUBE_METHODS,
        code=code_of("plot_tubes"),
    script:
        "../scripts/plot_tubes.py"
