# Inputs for real programs that nothing here was tuned to. Each is written into the current folder.

# prepare_hpcc [RANKS [ORDER]]: then `hpcc` runs the HPC Challenge on matrices of that order.
prepare_hpcc() {
    sed -e "/ Ns\$/s/^[0-9]*/${2:-1000}/" -e '/ Ps$/s/^2/1/' -e "/ Qs\$/s/^2/${1:-2}/" \
        /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    export OMP_NUM_THREADS=1 OMPI_MCA_ess_singleton_isolated=1
}

# prepare_gromacs STEPS [NANOMETRES]: then `gmx mdrun` simulates a cube of water.
prepare_gromacs() {
    gmx solvate -cs spc216.gro -box "${2:-3}" -o conf.gro &>gmx.log
    printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' '[ system ]' water \
        '[ molecules ]' "SOL $(grep -c OW conf.gro)" >topol.top
    printf '%s\n' "nsteps = $1" 'coulombtype = PME' >grompp.mdp
    gmx grompp -maxwarn 3 &>gmx.log
}

# gromacs_seconds ROW: of the table of wall times at the end of its log.
gromacs_seconds() {
    awk -v row=" $1 " 'index($0, row) == 1 { seconds = $(NF - 2) } END { print seconds }' md.log
}

# prepare_compiler < SOURCE: prints the command that has GCC's C++ compiler optimise it.
prepare_compiler() {
    g++ -E -x c++ - -o source.ii
    echo "$(g++ -print-prog-name=cc1plus) -quiet -O2 -fpreprocessed source.ii"
}
