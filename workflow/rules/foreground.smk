# The foreground of the tube study, and the tubes and masked features that follow from it.

TUBE_FRAMES = R / "tube_frames/{shard}.h5"
FOREGROUND = R / "tube_frames/foreground.safetensors"


rule embed_frames:
    input:
        videos=shard_rendered,
        weights=weights(CONFIG.pmil.masked.backbone),
    output:
        TUBE_FRAMES,
    log:
        R / "logs/embed_frames/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        footage=shard_footage,
        settings=CONFIG.pmil.masked.model_dump(exclude={"method"}),
        code=code_of("embed_frames"),
    script:
        "../scripts/embed_frames.py"


rule fit_foreground:
    input:
        expand(TUBE_FRAMES, shard=sorted(TUBE_SHARDS)),
    output:
        FOREGROUND,
    log:
        R / "logs/fit_foreground.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
        gpu=0,
    params:
        videos=list(tube_actions("train")),
        code=code_of("fit_foreground"),
    script:
        "../scripts/fit_foreground.py"


rule propose_foreground:
    input:
        frames=TUBE_FRAMES,
        foreground=FOREGROUND,
    output:
        R / "tubes/foreground/{shard}.h5",
    log:
        R / "logs/propose_foreground/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        code=code_of("propose_foreground"),
    script:
        "../scripts/propose_foreground.py"


rule mask_tubes:
    input:
        tubes=recipe_tubes,
        frames=TUBE_FRAMES,
        foreground=FOREGROUND,
    output:
        R / "tube_features/{masked_recipe}/{shard}.h5",
    log:
        R / "logs/mask_tubes/{masked_recipe}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        code=code_of("mask_tubes"),
    script:
        "../scripts/mask_tubes.py"
