rule extract_features:
    input:
        frames=R / "frames/{games}.h5",
        candidates=shared("candidates"),
        weights=lambda wildcards: BACKBONES[wildcards.study],
    output:
        R / "{study}embeddings/{games}.h5",
    log:
        R / "{study}logs/extract_features/{games}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        settings=settings_of("features"),
        code=code_of("extract_features"),
    script:
        "../scripts/extract_features.py"


rule compute_cues:
    input:
        frames=R / "frames/{games}.h5",
        candidates=shared("candidates"),
        embeddings=lambda w: shared("embeddings")(w) if BACKBONES[w.study] else [],
    output:
        R / "{study}features/{games}.h5",
    log:
        R / "{study}logs/compute_cues/{games}.log",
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
