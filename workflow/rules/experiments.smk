# The rules from detection on take a `study`, so an experiment needs only this one of its own.

if GAMES and CONFIG.experiments and not CONFIG.model:
    TARGETS += tables("experiments")


rule compare_experiments:
    input:
        unpack(compared_files),
        truth=shard_files("truth"),
    output:
        R / "scores/experiments.json",
    log:
        R / "logs/compare_experiments.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        names=list(STUDIES.named),
        recipes=[STUDIES.configs[study].recipe for study in STUDIES.named.values()],
        variants=CONFIG.compare,
        data=DATA_NAME,
        seed=CONFIG.seed,
        code=code_of("compare_experiments"),
    script:
        "../scripts/compare_experiments.py"
