load ../helpers
load life

setup_file() {
    build processes
}

@test "--help has an example, and --version a version" {
    run -0 hpcrun --help
    [[ $output == Usage:*Examples:* ]]
    run -0 hpcrun -V
    [[ $output == "hpcrun (hpclite) "[0-9]* ]]
}

@test "a usage error names its cause, exits 2 and runs nothing" {
    while IFS='|' read -r options cause; do
        # shellcheck disable=SC2086 # The options are several words.
        run -2 hpcrun $options touch ran
        [[ $output == *"$cause"* && ! -e ran ]]
    done <<'END'
--nonsense|unknown option --nonsense
-m 2|-m takes a whole number from 0 to 1
-f 3|-f takes a share from 0 to 1
-olr 1,x|-olr takes a whole number
-nu|-nu is an option of HPCToolkit
END
    run -2 hpcrun -olr "$(seq -s , 20000)" true
    [[ $output == *"-olr takes a list of at most"* ]]
    run -2 hpcrun -t
    [[ $output == *"no program to run"* ]]
}

@test "a program that cannot be run gives 127 or 126, and leaves no directory" {
    run -127 hpcrun no-such-program
    touch plain
    run -126 hpcrun ./plain
    cp /bin/true here
    run -127 hpcrun here
    [[ $output == *"try ./here"* && -z $(find . -name 'hpctoolkit-*') ]]
}

@test "options end at the program, whose stdin and stdout are its own" {
    [[ $(hpcrun -q -o m sed -e s/in/out/ <<<in) == out ]]
    [[ $(hpcrun -q --output=m -- echo -ds "a b") == "-ds a b" ]]
}

@test "HPCToolkit's variables stand for its flags" {
    HPCRUN_OUT_PATH=m HPCRUN_TRACE=1 hpcrun -q -ms 1000000 --disable-auditor processes program
    [[ -s $(hpcmerge m)/trace.db ]]
}

@test "a second run gets a directory of its own, and leaves a stranger's alone" {
    mkdir hpctoolkit-true-measurements
    touch hpctoolkit-true-measurements/theirs
    [[ $(hpcrun -q --pipe true) == "$PWD/hpctoolkit-true-measurements-2" ]]
    [[ $(hpcrun -q --pipe true) == "$PWD/hpctoolkit-true-measurements-3" ]]
    [[ $(ls -A hpctoolkit-true-measurements) == theirs ]]
}

@test "--pipe prints the directory, and holds the pipe until the program has ended" {
    hpcrun -q --pipe -o 'a b/é:c' sh -c 'echo said; exec >&- 2>&-; sleep 0.3; touch ended' 2>err |
        { cat && ls ended; } >out
    [[ $(<out) == "$PWD/a b/é:c"$'\n'ended && $(<err) == said ]]
}

@test "the next command of the summary can be pasted into a shell" {
    run -0 hpcrun -e REALTIME@1000 -o "it's here" processes program
    eval "${lines[-1]#*Next: } --format folded" | grep -q in_program
}

@test "an installation works from a folder with spaces, and explains one with a colon" {
    mkdir -p 'my tools'/{bin,lib}
    cp "$BUILD/bin/hpcrun" 'my tools/bin'
    cp -R "$BUILD/lib/hpclite" 'my tools/lib'
    run -0 'my tools/bin/hpcrun' -q -e REALTIME -o m env -i "$(command -v processes)" program
    [[ $output == "program ran" ]]
    spent 20 in_program
    mv 'my tools' a:b
    run -1 a:b/bin/hpcrun true
    [[ $output == *colon* ]]
}

@test "-e NONE runs the program and records nothing" {
    run -0 hpcrun -e NONE processes program
    [[ $output == "program ran" && -z $(find . -name 'hpctoolkit-*') ]]
}
