from whodunk.plays.source import is_game_id


def plays_source(wildcards):
    return VIDEOS[wildcards.game][0].plays


def espn_reply(wildcards):
    source = plays_source(wildcards)
    if not is_game_id(source):
        return source
    link = Path(R, "plays", f"{wildcards.game}.reply")
    if link.is_symlink() and not link.exists():
        link.unlink()  # its reply was removed, and Snakemake stops at a broken link
    return str(link)


# The output is only a link. The reply lies in `plays.saved`, where no rule can delete it.
rule fetch_plays:
    output:
        R + "/plays/{game}.reply",
    log:
        R + "/logs/fetch_plays/{game}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
        gpu=0,
    params:
        source=plays_source,
        saved=str(CONFIG.plays.saved),
        code=code_of("fetch_plays"),
    script:
        "../scripts/fetch_plays.py"


rule parse_plays:
    input:
        espn_reply,
    output:
        R + "/plays/{game}.csv",
    log:
        R + "/logs/parse_plays/{game}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
        gpu=0,
    params:
        source=plays_source,
        team=lambda wildcards: VIDEOS[wildcards.game][0].team,
        stamp=lambda wildcards: stamp(plays_source(wildcards)),
        code=code_of("parse_plays"),
    script:
        "../scripts/parse_plays.py"
