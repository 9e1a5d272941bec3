# Snakemake applies this to every run. It looks for it beside the Snakefile, not in workflow/.
keep-going: true        # a broken video stops only its own game
rerun-incomplete: true  # a killed run resumes with the next plain command
nolock: true            # Snakemake's lock would outlive a killed run, so the Snakefile takes its own
scheduler: greedy       # the default starts a solver for each decision
