from whodunk.detect.settings import DETR, MOBILENET, SHIPPED

TRAINING = CONFIG.detect.training
LABELS = settings(TRAINING)["labels"]
LABELS_STAMP = LABELS and digest(" ".join(sorted(stamp(top) for top, _, _ in os.walk(LABELS))))

# One that this workflow trains is not there yet, and Snakemake sees it change.
OWN_DETECTOR = CONFIG.detect.model not in (SHIPPED, str(R / "models/detector.safetensors"))

if CONFIG.detect.model == SHIPPED:
    DETECTOR_FILES = []  # covered by the digest of the code
elif CONFIG.detect.model.endswith(".safetensors"):
    DETECTOR_FILES = [Path(CONFIG.detect.model).expanduser()]
else:
    DETECTOR_FILES = [weights(CONFIG.detect.model)]


rule detect_players:
    input:
        frames=R / "frames/{game}.h5",
        weights=DETECTOR_FILES,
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
        stamp=stamp(CONFIG.detect.model) if OWN_DETECTOR else "",
        code=code_of("detect_players"),
    script:
        "../scripts/detect_players.py"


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
        stamp=LABELS_STAMP,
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
        stamp=LABELS_STAMP,
        code=code_of("score_detectors"),
    script:
        "../scripts/score_detectors.py"


rule train_small_detector:
    input:
        weights(DETR),
        weights(MOBILENET),
    output:
        R / "models/basketball.safetensors",
    log:
        R / "logs/train_small_detector.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=16000,
        runtime=1440,
        gpu=1,
    params:
        labels=LABELS,
        seed=CONFIG.seed,
        stamp=LABELS_STAMP,
        code=code_of("train_small_detector"),
    script:
        "../scripts/train_small_detector.py"
