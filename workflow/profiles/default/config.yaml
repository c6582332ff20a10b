cores: all
# Jobs start only while the memory that they declare fits this budget. Raise it with `--resources mem_mb=N`.
resources:
  mem_mb: 11000
# After a crash or a kill, the next run redoes the jobs that were cut short.
rerun-incomplete: true
# The jobs are short and many, so solving for the best schedule costs more than it saves.
scheduler: greedy
# A progress bar and the jobs' warnings. --dry-run, --printshellcmds and --verbose give Snakemake's own output.
logger: structured-topics
# Snakemake wakes its scheduler once in this time for every job that has ever run, and at the default of a second
# soon fills a core. A run may also end this much later.
max-jobs-per-timespan: 1000/2s
