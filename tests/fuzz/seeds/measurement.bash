seeds_measurement() {
    compile life/threads.c
    hpcrun -q -o m -t -e REALTIME@2000 ./threads creator
    HPCRUN_STORAGE=write-behind hpcrun -q -o m -e MEMLEAK ./threads many_short 3
    cp m/*.hpcrun "$1"
}
