#!/bin/sh
# One shard of a campaign for each task of a Slurm job array. DIR must be on a file system that all nodes share.
#
#   sbatch --array=1-8 tools/campaign.sbatch DIR --seed 1 --count 1000000 -- llc-22 -mtriple=amdgcn-- -mcpu=tahiti
#
# A task that is requeued goes on where it stopped. To run some tasks again, give their numbers and set SHARDS to
# the size of the first array. LANEPROOF names the program, if it is not on the path.
#
#SBATCH --job-name=laneproof
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu
folder=${1:?usage: sbatch --array=1-N campaign.sbatch DIR [FLAGS OF laneproof fuzz]}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
status=0
"${LANEPROOF:-laneproof}" fuzz --out "$folder/$shard" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@" || status=$?
# Status 1 means findings, and a job that finds something has not failed.
[ "$status" -le 1 ] || exit "$status"
