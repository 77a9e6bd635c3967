# Inputs for real programs that nothing here was tuned to. Each is written into the current folder.

# prepare_hpcc [ORDER]: then `ranks 2 hpcc` runs the HPC Challenge on matrices of that order.
prepare_hpcc() {
    sed -e "/ Ns\$/s/^[0-9]*/${1:-1000}/" -e '/ Ps$/s/^2/1/' \
        /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
}

# prepare_gromacs [STEPS]: then `gmx mdrun` simulates a box of 884 water molecules.
prepare_gromacs() {
    gmx solvate -cs spc216.gro -box 3 -o conf.gro &>gmx.log
    printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' '[ system ]' water \
        '[ molecules ]' "SOL $(grep -c OW conf.gro)" >topol.top
    printf '%s\n' "nsteps = ${1:-1000}" 'coulombtype = PME' >grompp.mdp
    gmx grompp -maxwarn 3 &>gmx.log
}
