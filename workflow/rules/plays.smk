# The output is only a copy. The reply lies in `plays.saved`, where no rule can delete it.
rule fetch_plays:
    output:
        R / "replies/{game}.reply",
    log:
        R / "logs/fetch_plays/{game}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
        gpu=0,
    params:
        source=lambda wildcards: PLAYS[wildcards.game],
        code=code_of("fetch_plays"),
    script:
        "../scripts/fetch_plays.py"


rule parse_plays:
    input:
        espn_reply,
    output:
        R / "plays/{game}.csv",
    log:
        R / "logs/parse_plays/{game}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
        gpu=0,
    params:
        source=lambda wildcards: PLAYS[wildcards.game],
        team=lambda wildcards: VIDEOS[wildcards.game][0].team,
        code=code_of("parse_plays"),
    script:
        "../scripts/parse_plays.py"
