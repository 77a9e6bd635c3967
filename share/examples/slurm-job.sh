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

hpcstruct-lite "$measurements" &&
    srun hpcmerge -o "$database" "$measurements" &&
    hpcreport "$database"
exit $status
