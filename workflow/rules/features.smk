rule extract_features:
    input:
        frames=R / "frames/{game}.h5",
        candidates=R / "candidates/{game}.h5",
        weights=weights(CONFIG.features.backbone),
    output:
        R / "features/{game}.h5",
    log:
        R / "logs/extract_features/{game}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        settings=settings(CONFIG.features),
        code=code_of("extract_features"),
    script:
        "../scripts/extract_features.py"
