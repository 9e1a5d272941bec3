rule render_table:
    input:
        R / "{study}scores/{name}.json",
    output:
        csv=report(R / "{study}tables/{name}.csv", caption="../report/table.rst", category="Tables"),
        tex=R / "{study}tables/{name}.tex",
        tabular=R / "{study}tabulars/{name}.tex",
    log:
        R / "{study}logs/render_table/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
        gpu=0,
    params:
        label=lambda w: "-".join([*Path(w.study).parts[1:], w.name]),
        code=code_of("render_table"),
    script:
        "../scripts/render_table.py"
