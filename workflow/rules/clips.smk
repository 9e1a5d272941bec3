rule list_events:
    input:
        unpack(known_shots),
        videos=job_rendered,
    output:
        R / "events/{games}.csv",
    log:
        R / "logs/list_events/{games}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        games=lineups_of,
        sheets=job_rows("videos", "events"),
        needs_action=needs_action,
        footage=job_footage,
        code=code_of("list_events"),
    script:
        "../scripts/list_events.py"


rule cut_clips:
    input:
        events=R / "events/{games}.csv",
        videos=job_rendered,
    output:
        clips=directory(R / "clips/{games}"),
        frames=R / "frames/{games}.h5",
    log:
        R / "logs/cut_clips/{games}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=1000,
        runtime=60,
        gpu=0,
    params:
        footage=job_footage,
        settings=settings(CONFIG.clips),
        code=code_of("cut_clips"),
    script:
        "../scripts/cut_clips.py"


rule label_frames:
    input:
        frames=R / "frames/{games}.h5",
        events=R / "events/{games}.csv",
        videos=job_rendered,
    output:
        R / "truth/{games}.h5",
    log:
        R / "logs/label_frames/{games}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        sheets=job_rows("videos", "boxes"),
        footage=job_footage,
        code=code_of("label_frames"),
    script:
        "../scripts/label_frames.py"


# Every play, kept or dropped, with the reason.
rule gather_events:
    input:
        shard_files("events", "csv"),
    output:
        report(R / "events.csv", caption="../report/events.rst", category="Plays"),
    log:
        R / "logs/gather_events.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        code=code_of("gather_events"),
    script:
        "../scripts/gather_events.py"
