# Submits the jobs to SLURM. Each rule declares its threads, memory and run time from the size of its input.
# Name a partition or account with: --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
jobs: 100
rerun-incomplete: true
scheduler: greedy
logger: structured-topics
latency-wait: 60
# A retry doubles a job's memory and time.
retries: 1
# Most jobs take seconds, so the first look at the queue comes early.
slurm-init-seconds-before-status-checks: 5

# The short jobs that label, measure and sample a model are one group. Three such groups make a submission.
group-components:
  describe: 3
