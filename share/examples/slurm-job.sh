#!/bin/bash
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=32
#SBATCH --time=01:00:00
#
# Usage: sbatch slurm-job.sh ./app [ARGUMENT...]
# If the job meets its time limit, the measurements are still there: run hpcreport on them later.
set -u
measurements=measurements-$SLURM_JOB_ID
database=database-$SLURM_JOB_ID

srun hpcrun -t -o "$measurements" "$@"
status=$?

# One task on each node merges, with all its cores.
hpcstruct-lite "$measurements" &&
    srun --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --whole hpcmerge -o "$database" "$measurements" &&
    hpcreport "$database"

# The job fails if the program did, or else if the analysis did.
exit $((status ? status : $?))
