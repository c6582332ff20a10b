#!/usr/bin/env bash
# Usage: scripts/check_slurm.sh CORPUS
# Builds two thesauri from a corpus of 20 MB or more and runs a small grid on them, through a SLURM of two nodes on
# the loopback address and again locally. Both must give the same files, and so must `structured-topics build`.
# Needs root, Debian's slurm-wlm and munge, and structured-topics[slurm] on the PATH. It leaves nothing running.
set -euo pipefail

corpus=$(realpath "${1:?name a corpus}")
work=$(mktemp -d)
chmod 755 "$work"
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$work"' EXIT

export SLURM_CONF=$work/slurm.conf
node=$(hostname -s)
cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool-%n
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
# Without accounting, the executor learns a job's end from squeue, which must remember it.
MinJobAge=7200
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port=16818 CPUs=4 RealMemory=6000
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port=16819 CPUs=4 RealMemory=6000
# LLN sends each job to the node with the least to do.
PartitionName=main Nodes=one,two LLN=YES Default=YES State=UP
CONF

# The executor clears SLURM's variables for its jobs, so their srun must be told of this configuration again.
mkdir "$work/bin"
printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$work/bin/srun"
chmod +x "$work/bin/srun"
PATH=$work/bin:$PATH

mungekey --create --keyfile "$work/munge.key"
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>"$work/munged.log" &
daemons+=($!)
sleep 1
slurmctld -D 2>"$work/slurmctld.log" &
daemons+=($!)
for name in one two; do
    slurmd -D -N "$name" 2>"$work/slurmd-$name.log" &
    daemons+=($!)
done
timeout 60 bash -c 'until sinfo -h -o "%D %T" 2>/dev/null | grep -qx "2 idle"; do sleep 1; done' || {
    tail "$work"/*.log
    exit 1
}

mkdir "$work/cluster" "$work/local"
cat >"$work/local/config.yaml" <<CONF
thesauri:
  - {name: coarse, build: "$corpus"}
  - {name: fine, build: "$corpus", build_settings: {resolution: 2, max_sense_size: 10}}
thresholds: [50]
methods: [louvain]
CONF
# Only the cluster gets small shards, so the comparison also shows that they change nothing.
{ cat "$work/local/config.yaml" && echo "shard_mb: 10"; } >"$work/cluster/config.yaml"
structured-topics build "$corpus" -o "$work/built"
(cd "$work/local" && structured-topics run tables --cores 2)
(cd "$work/cluster" && structured-topics run tables --slurm --slurm-status-command squeue --slurm-no-account)

cd "$work/local"
for file in results/built/*/*.gz results/models/*/*/*/{topics,senses}.tsv results/tables/models.tsv; do
    cmp "$file" "../cluster/$file"
done
for file in ../built/*.gz; do
    cmp "$file" "../cluster/results/built/coarse/${file##*/}"
done
for rule in tag_shard count_shard similar_words word_senses; do
    nodes=$(squeue -h -t completed -o '%k %N' | grep "^rule_$rule" | awk '{print $NF}' | sort -u | wc -l)
    [ "$nodes" = 2 ] || { echo "The jobs of $rule ran on $nodes nodes, not on both." && exit 1; }
done
echo "$(squeue -h -t completed | wc -l) SLURM jobs on two nodes gave the same thesauri, topics and table."
