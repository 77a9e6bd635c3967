# A real Slurm, whose hosts login, node1 and node2 live in namespaces of their own. It runs as an
# ordinary user, and sees only its own processes and network.
SLURM=$BUILD/cluster/slurm
STATE=$BATS_FILE_TMPDIR/slurm
NAMESPACES=(unshare --map-user=1000 --map-group=1000 --keep-caps --net --uts --ipc --pid --mount-proc --kill-child)
export OMPI_MCA_btl=self,tcp

# on_login COMMAND...: runs it on the login node, in this folder.
on_login() {
    timeout -k 5 110 nsenter --target "$CLUSTER_INIT" --preserve-credentials --user --net --uts --ipc --pid \
        --mount --wdns="$PWD" "$@" 3>&-
}

are_nodes_idle() {
    CLUSTER_INIT=$(pgrep -P "$(pgrep -P "$CLUSTER")" 2>/dev/null) &&
        [[ $(on_login sinfo -h -o '%t %D' 2>/dev/null) == 'idle 2' ]]
}

has_namespaces() {
    "${NAMESPACES[@]}" ip link add type veth
}

start_cluster() {
    local here plugins
    here=$(dirname "${BASH_SOURCE[0]}")
    unpack_packages "$SLURM" slurmctld slurmd slurm-client slurm-wlm-basic-plugins
    plugins=$(echo "$SLURM"/usr/lib/*/slurm-wlm)
    mkdir "$STATE"
    sed "s|@STATE@|$STATE|g; s|@PLUGINS@|$plugins|g" "$here/slurm.conf" >"$STATE/slurm.conf"
    set_mpi_default none
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SALLOC_@}" "${!SRUN_@}" # of a job that runs these tests
    export SLURM_CONF=$STATE/slurm.conf PATH=$SLURM/usr/bin:$PATH LD_LIBRARY_PATH=$plugins TMPDIR=$STATE
    # The limit ends it even if the tests are killed.
    timeout -s KILL 400 "${NAMESPACES[@]}" "$here/init" "$SLURM" "$STATE" >"$STATE/log" 2>&1 3>&- &
    export CLUSTER=$! CLUSTER_INIT
    eventually are_nodes_idle || { cat "$STATE/log" && return 1; }
}

stop_cluster() {
    [[ -n ${CLUSTER-} ]] || return 0
    kill -KILL -- "${CLUSTER_INIT:--$CLUSTER}"
    wait "$CLUSTER" || true
}

# set_mpi_default PLUGIN: it is srun that reads MpiDefault, each time it starts.
set_mpi_default() {
    echo "MpiDefault=$1" >"$STATE/mpi.conf"
}
