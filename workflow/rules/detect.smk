rule detect_players:
    input:
        frames=R / "frames/{game}.h5",
        weights=weights(CONFIG.detect.model),
    output:
        R / "candidates/{game}.h5",
    log:
        R / "logs/detect_players/{game}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        detect=settings(CONFIG.detect),
        code=code_of("detect_players"),
    script:
        "../scripts/detect_players.py"
