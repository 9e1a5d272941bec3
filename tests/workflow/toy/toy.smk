# Stands in for all stages: two quick jobs, one after the other, that a test can hold up.


rule note:
    input:
        lambda wildcards: R / "first.json" if wildcards.name == "second" else [],
    output:
        R / "{name}.json",
    log:
        R / "logs/{name}.log",
    resources:
        mem_mb=500,
        runtime=1,
        gpu=0,
    params:
        seed=CONFIG.seed,
        sheets=EXCERPTS.of(FOOTAGE["a"], "events"),
        footage=FOOTAGE["a"],
        plays=PLAYS["a"],
        code=code_of("note"),
    script:
        "../scripts/note.py"


TARGETS += [R / "second.json"]
