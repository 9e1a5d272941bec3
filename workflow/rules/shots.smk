rule find_shots:
    input:
        job_rendered,
    output:
        R / "shots/{games}.csv",
    log:
        R / "logs/find_shots/{games}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=2500,
        runtime=240,
        gpu=1,
    params:
        footage=job_footage,
        videos=searched_videos,
        scoreboard=CONFIG.align.scoreboard,
        code=code_of("find_shots"),
    script:
        "../scripts/find_shots.py"


rule place_events:
    input:
        job_rendered,
    output:
        R / "placed/{games}.csv",
    log:
        R / "logs/place_events/{games}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=2500,
        runtime=240,
        gpu=1,
    params:
        footage=job_footage,
        times=rough_times,
        code=code_of("place_events"),
    script:
        "../scripts/place_events.py"
