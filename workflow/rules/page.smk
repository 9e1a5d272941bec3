# The page covers whatever the stages before it have added to TARGETS.

MADE = [Path(target) for target in TARGETS]
HAS_PREDICTIONS = R / "predictions.csv" in MADE
HAS_RUNS = HAS_PREDICTIONS and not CONFIG.model
TARGETS += [R / "report.html"]


report: "../report/workflow.rst"


rule render_page:
    input:
        scores=[R / f"scores/{path.stem}.json" for path in MADE if path.suffix == ".tex"],
        figures=[path for path in MADE if path.suffix == ".png"],
        events=R / "events.csv" if R / "events.csv" in MADE else [],
        predictions=R / "predictions.csv" if HAS_PREDICTIONS else [],
        frames=shard_files("frames") if HAS_PREDICTIONS else [],
        candidates=shard_files("candidates") if HAS_PREDICTIONS else [],
        truth=shard_files("truth") if HAS_PREDICTIONS else [],
        runs=R / "scores/runs.csv" if HAS_RUNS else [],
        plan=R / "grounding/plan.json" if HAS_RUNS else [],
    output:
        report(R / "report.html", caption="../report/page.rst", category="Overview"),
        R / "headline.txt",
    log:
        R / "logs/render_page.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=20,
        gpu=0,
    params:
        data=DATA_NAME,
        settings=settings(CONFIG),
        code=code_of("render_page"),
    script:
        "../scripts/render_page.py"
