seeds_measurement() {
    compile life/threads.c
    hpcrun -q -o m -t -e REALTIME@2000 ./threads creator
    HPCRUN_STORAGE=write-behind hpcrun -q -o m -e MEMLEAK ./threads many_short 3
    hpcrun -q -o m -e REALTIME@2000 ./threads creator
    hpcrun -q -o m ./threads creator
    compile merge/forge.c -O0
    ./forge forged 1 2 20
    cp {m,forged}/*.hpcrun "$ROOT"/tests/stored/{1/measurements,2/records}/*.hpcrun "$1"
}
