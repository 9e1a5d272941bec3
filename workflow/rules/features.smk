BACKBONE = CONFIG.features.backbone


rule extract_features:
    input:
        frames=R / "frames/{games}.h5",
        candidates=R / "candidates/{games}.h5",
        weights=weights(BACKBONE) if BACKBONE else [],
    output:
        R / "embeddings/{games}.h5",
    log:
        R / "logs/extract_features/{games}.log",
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


rule compute_cues:
    input:
        frames=R / "frames/{games}.h5",
        candidates=R / "candidates/{games}.h5",
        embeddings=R / "embeddings/{games}.h5" if BACKBONE else [],
    output:
        R / "features/{games}.h5",
    log:
        R / "logs/compute_cues/{games}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        sport=CONFIG.sport,
        code=code_of("compute_cues"),
    script:
        "../scripts/compute_cues.py"
