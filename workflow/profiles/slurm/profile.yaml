# SLURM, through the official executor plugin. docs/clusters.md explains each line.
__use_yte__: true
__definitions__:
  - import re, subprocess, sys
  - |
    def ask(command):
        return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60)
  - |
    def default_partition_has_gpus():
        return bool(re.search(r"\* .*gpu", ask("sinfo -h -o '%P %G'").stdout))
  - |
    def status_command():
        # The plugin waits for ever for a job that its status command does not list. sacct lists
        # all, but needs accounting. squeue forgets a job MinJobAge after its end, and the plugin
        # looks as seldom as every 180 s.
        if ask("sacct --noheader --allocations --starttime now").returncode == 0:
            return "sacct"
        age = re.search(r"^MinJobAge\s*=\s*(\d+) sec", ask("scontrol show config").stdout, re.M)
        if age and int(age[1]) < 300:
            sys.exit(
                f"This Slurm has no accounting and a MinJobAge of {age[1]} s, so Snakemake's "
                "plugin could wait for ever for a finished job. Use the profile `generic`."
            )
        return "squeue"

executor: slurm
jobs: 100
cores: 1000  # without this, no job would get more threads than the login node has cores
local-cores: 2
latency-wait: 60
slurm-status-command: ?status_command()
slurm-init-seconds-before-status-checks: 10

# The most GPUs in use at once. With 0, no job asks for one.
resources:
  gpu: ?16 if default_partition_has_gpus() else 0

# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu

# Where the GPUs have a partition of their own, write a number after `gpu:` above, and:
# set-resources:
#   detect_players: {slurm_partition: gpu}
#   extract_features: {slurm_partition: gpu}
#   propose_tubes: {slurm_partition: gpu}
#   describe_tubes: {slurm_partition: gpu}
#   embed_frames: {slurm_partition: gpu}
