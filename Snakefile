# whodunk: from footage and weak labels to tables. Run `snakemake --cores all`.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/shot_inputs.smk"
include: "workflow/rules/study_inputs.smk"
include: "workflow/rules/weights.smk"
include: "workflow/rules/demo.smk"
include: "workflow/rules/plays.smk"
include: "workflow/rules/align.smk"
include: "workflow/rules/shots.smk"
include: "workflow/rules/clips.smk"
include: "workflow/rules/detect.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/grounding.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/proposals.smk"
include: "workflow/rules/tubes.smk"
include: "workflow/rules/shipped.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/page.smk"
include: "workflow/rules/run.smk"


onstart:
    start_run()


onsuccess:
    note_success()


onerror:
    explain_failures()


rule all:
    default_target: True
    input:
        TARGETS,
