# SLURM, through the official executor plugin. docs/clusters.md explains each line.
__use_yte__: true
__definitions__:
  - import re, subprocess
  - |
    def default_partition_has_gpus():
        listed = subprocess.run(["sinfo", "-h", "-o", "%P %G"], capture_output=True, timeout=60)
        return bool(re.search(rb"\* .*gpu", listed.stdout))

executor: slurm
jobs: 100
cores: 1000  # without this, no job would get more threads than the login node has cores
local-cores: 2
latency-wait: 60
slurm-status-command: squeue  # sacct hangs silently where there is no accounting database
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
