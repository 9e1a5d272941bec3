# Any scheduler with a submit command. The job's script is added as the last argument.
executor: cluster-generic
jobs: 100
cores: 1000  # without this, no job would get more threads than the login node has cores
local-cores: 2
latency-wait: 60

# The command must pass the environment on. Replace it with your scheduler's; for PBS Pro:
#   qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
#   -l walltime=$(({resources.runtime} * 60))
cluster-generic-submit-cmd: >-
  sbatch --parsable --job-name={rule} --output=.snakemake/log/{rule}-%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  $(test {resources.gpu} = 0 || echo --gpus={resources.gpu})
cluster-generic-cancel-cmd: scancel

# The most GPUs in use at once. With 0, no job asks for one.
resources:
  gpu: 0
