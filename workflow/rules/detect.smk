from whodunk.detect.settings import SHIPPED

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
        code=code_of("detect_players"),
    script:
        "../scripts/detect_players.py"
