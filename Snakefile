# whodunk: from footage and weak labels to tables. Run `snakemake --cores all`.

from snakemake.utils import min_version

min_version("9.27")

# A file given with --configfile replaces config.yaml, which Snakemake would merge under it.
if not workflow.overwrite_configfiles and os.path.exists("config.yaml"):

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/weights.smk"
include: "workflow/rules/demo.smk"
include: "workflow/rules/plays.smk"
include: "workflow/rules/align.smk"
include: "workflow/rules/clips.smk"
include: "workflow/rules/detect.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/grounding.smk"
include: "workflow/rules/proposals.smk"
include: "workflow/rules/tubes.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/page.smk"


rule all:
    default_target: True
    input:
        TARGETS,
