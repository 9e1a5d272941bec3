rule render_table:
    input:
        R / "scores/{name}.json",
    output:
        csv=report(R / "tables/{name}.csv", caption="../report/table.rst", category="Tables"),
        tex=R / "tables/{name}.tex",
        tabular=R / "tabulars/{name}.tex",
    log:
        R / "logs/render_table/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
        gpu=0,
    params:
        code=code_of("render_table"),
    script:
        "../scripts/render_table.py"
