rule fetch_weights:
    output:
        R / "weights/{name}.txt",
    log:
        R / "logs/fetch_weights/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
        gpu=0,
    params:
        weights=lambda wildcards: WEIGHTS[wildcards.name],
    script:
        "../scripts/fetch_weights.py"
