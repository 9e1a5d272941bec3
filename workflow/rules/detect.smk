from whodunk.vision.detection.settings import DETR

TRAINING = CONFIG.detect.training
LABELS = settings(TRAINING)["labels"]
LABEL_FILES = source_folders(LABELS)


rule detect_players:
    input:
        frames=R / "frames/{games}.h5",
        videos=job_rendered,
        weights=lambda wildcards: DETECTORS[wildcards.study][0],
    output:
        R / "{study}detections/{games}.h5",
    log:
        R / "{study}logs/detect_players/{games}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        footage=job_footage,
        detect=settings_of("detect"),
        model=lambda wildcards: DETECTORS[wildcards.study][1](wildcards),
        code=code_of("detect_players"),
    script:
        "../scripts/detect_players.py"


rule track_players:
    input:
        frames=R / "frames/{games}.h5",
        detections=shared("detections"),
    output:
        R / "{study}candidates/{games}.h5",
    log:
        R / "{study}logs/track_players/{games}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
        gpu=0,
    params:
        code=code_of("track_players"),
    script:
        "../scripts/track_players.py"


rule read_shirts:
    input:
        frames=R / "frames/{games}.h5",
        candidates=R / "candidates/{games}.h5",
        videos=job_rendered,
    output:
        R / "shirts/{games}.h5",
    log:
        R / "logs/read_shirts/{games}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=30,
        gpu=0,
    params:
        footage=job_footage,
        code=code_of("read_shirts"),
    script:
        "../scripts/read_shirts.py"


rule train_detector:
    input:
        weights(TRAINING.backbone),
    output:
        R / "models/detector.safetensors",
    log:
        R / "logs/train_detector.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=4000,
        runtime=600,
        gpu=1,
    params:
        training=settings(TRAINING),
        seed=CONFIG.seed,
        label_files=LABEL_FILES,
        code=code_of("train_detector"),
    script:
        "../scripts/train_detector.py"


rule score_detectors:
    input:
        trained=R / "models/detector.safetensors",
        detr=weights(DETR),
    output:
        R / "scores/detectors.json",
    log:
        R / "logs/score_detectors.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=3000,
        runtime=120,
        gpu=1,
    params:
        labels=LABELS,
        detect=CONFIG.detect.model_dump(include={"candidates", "height"}),
        label_files=LABEL_FILES,
        code=code_of("score_detectors"),
    script:
        "../scripts/score_detectors.py"
