# What Python's frames cost. PYTHON names another interpreter than Debian's.

bench_python() {
    local python=${PYTHON:-/usr/bin/python3} peers=() script=$BENCH/interpreted.py
    title "interpreted.py at 1 kHz, with Python and native frames"
    available py-spy &&
        peers=("py-spy --native" "py-spy record --native -r 1000 -f raw -o spied -- $python $script; test -s spied")
    race -n 3 -p 'rm -rf m spied' hpcrun "hpcrun -q -o m -e REALTIME@1000 $python $script" \
        alone "$python $script" "${peers[@]}"
}

bench_python_handler() {
    local python=${PYTHON:-/usr/bin/python3} script
    compile stopwatch.c -shared -fPIC -o stopwatch.so
    cp "$BENCH/interpreted.py" .
    # The same depth, in as many different functions.
    awk 'BEGIN { print "def f0(): return sum(i * i for i in range(200))"
        for (i = 1; i <= 30; i++) printf "def f%d(): return f%d()\n", i, i - 1
        print "for _ in range(100000): f30()" }' >different.py
    title "Time in the handler, over 30 Python frames, at 1 kHz"
    for script in interpreted different; do
        figure "$script.py" "$(hpcrun -q -o m -e REALTIME@1000 "$python" -c \
            "import ctypes; ctypes.CDLL('./stopwatch.so'); exec(open('$script.py').read())" |
            awk -F '[ =]' '/^handler/ { printf "median %7.2f us   mean %7.2f us", $5 / 1000, $7 / 1000 }')"
    done
}
