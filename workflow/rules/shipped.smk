# These rules rebuild the models that ship with whodunk. No result of a project needs them.

from whodunk.shipped.settings import SAM

SHIPPED_DATA = (
    source_folders(CONFIG.data, CONFIG.shipped.stills, *CONFIG.shipped.footage)
    if CONFIG.shipped.stills
    else {}
)


rule train_ball_finder:
    output:
        R / "models/ball.safetensors",
    log:
        R / "logs/train_ball_finder.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=8000,
        runtime=600,
        gpu=1,
    params:
        data=CONFIG.data,
        settings=settings(CONFIG.shipped),
        seed=CONFIG.seed,
        files=SHIPPED_DATA,
        code=code_of("train_ball_finder"),
    script:
        "../scripts/train_ball_finder.py"


rule train_small_detector:
    input:
        weights(DETR),
        weights(SAM),
    output:
        R / "models/basketball.safetensors",
    log:
        R / "logs/train_small_detector.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=8000,
        runtime=600,
        gpu=1,
    params:
        data=CONFIG.data,
        settings=settings(CONFIG.shipped),
        labels=LABELS,
        label_files=LABEL_FILES,
        seed=CONFIG.seed,
        files=SHIPPED_DATA,
        code=code_of("train_small_detector"),
    script:
        "../scripts/train_small_detector.py"


rule train_shipped_model:
    output:
        R / "models/shooter.safetensors",
    log:
        R / "logs/train_shipped_model.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=3000,
        runtime=600,
        gpu=1,
    params:
        data=CONFIG.data,
        settings=settings(CONFIG.shipped),
        seed=CONFIG.seed,
        files=SHIPPED_DATA,
        code=code_of("train_shipped_model"),
    script:
        "../scripts/train_shipped_model.py"


rule train_shot_finder:
    output:
        R / "models/shots.safetensors",
    log:
        R / "logs/train_shot_finder.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=3000,
        runtime=600,
        gpu=1,
    params:
        data=CONFIG.data,
        settings=settings(CONFIG.shipped),
        seed=CONFIG.seed,
        files=SHIPPED_DATA,
        code=code_of("train_shot_finder"),
    script:
        "../scripts/train_shot_finder.py"


rule train_identity:
    output:
        kits=R / "models/kits.safetensors",
        numbers=R / "models/numbers.safetensors",
    log:
        R / "logs/train_identity.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=5000,
        runtime=600,
        gpu=1,
    params:
        data=CONFIG.data,
        settings=settings(CONFIG.shipped),
        seed=CONFIG.seed,
        files=SHIPPED_DATA,
        code=code_of("train_identity"),
    script:
        "../scripts/train_identity.py"
