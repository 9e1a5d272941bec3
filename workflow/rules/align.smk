TARGETS += expand(R / "figures/clock/{game}.png", game=LOGGED_GAMES)


rule read_clock:
    input:
        job_rendered,
    output:
        R / "clock/{game}.csv",
    log:
        R / "logs/read_clock/{game}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=1500,
        runtime=60,
        gpu=0,
    params:
        footage=job_footage,
        scoreboard=CONFIG.align.scoreboard,
        code=code_of("read_clock"),
    script:
        "../scripts/read_clock.py"


rule align_plays:
    input:
        videos=job_rendered,
        clock=R / "clock/{game}.csv",
        shots=R / "plays/{game}.csv",
    output:
        account=R / "align/{game}.csv",
        plot=report(R / "figures/clock/{game}.png", category="Alignment"),
    log:
        R / "logs/align_plays/{game}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=2500,
        runtime=60,
        gpu=0,
    params:
        footage=job_footage,
        min_confidence=CONFIG.align.min_confidence,
        code=code_of("align_plays"),
    script:
        "../scripts/align_plays.py"
