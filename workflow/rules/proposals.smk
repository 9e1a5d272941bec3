# Tube proposals.


include: "shards.smk"


PERSON_WEIGHTS = weights(CONFIG.tubes.person.model)


rule propose_tubes:
    input:
        videos=shard_rendered,
        weights=lambda wildcards: PERSON_WEIGHTS if wildcards.method == "person" else [],
    output:
        R / "tubes/{method}/{shard}.h5",
    log:
        R / "logs/propose_tubes/{method}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: 2 if wildcards.method == "person" else 1
    resources:
        mem_mb=3000,
        runtime=60,
        gpu=lambda wildcards: int(wildcards.method == "person"),
    params:
        footage=shard_footage,
        settings=lambda wildcards: {wildcards.method: settings(CONFIG.tubes.of(wildcards.method))},
        code=code_of("propose_tubes"),
    script:
        "../scripts/propose_tubes.py"
