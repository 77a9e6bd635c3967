# An AArch64 Linux under qemu-system, without a network device. It shares two folders with the host,
# under the same names: ARM, which holds Debian's packages and hpclite's build, and the test file's own.
# Its clock counts instructions while it works, so that a busy host changes no sample.
ARM=$(realpath -m "$BUILD/cluster/aarch64")
SYSROOT=$ARM/root
HERE=$ROOT/tests/cluster/aarch64
export MACHINE=$BATS_FILE_TMPDIR

fetch_system() {
    # shellcheck disable=SC2046 # The host's Boost, whose headers serve, has a version in its names.
    timeout 200 "$ROOT/share/packaging/unpack-packages" "$SYSROOT" arm64 \
        linux-image-arm64+ busybox-static bash+ coreutils+ dash nfs-common nfs-kernel-server+ netbase \
        libdw-dev+ libexpat1-dev+ libglib2.0-dev+ libiberty-dev libjansson-dev+ libpapi-dev+ \
        libpfm4-dev libunwind-dev+ libzydis-dev+ libgomp1 libstdc++6 \
        $(dpkg-query -Wf '${Package}\n' | grep '^libboost-context[0-9]')
}

cross_make() {
    env -u MAKEFLAGS PKG_CONFIG_SYSROOT_DIR="$SYSROOT" \
        PKG_CONFIG_LIBDIR="$SYSROOT/usr/lib/aarch64-linux-gnu/pkgconfig:$SYSROOT/usr/share/pkgconfig" \
        make -s -j2 -C "$ROOT" BUILD="$ARM/build" CC="aarch64-linux-gnu-gcc --sysroot=$SYSROOT" \
        MPI= PROTOBUF= ZSTD= WERROR=1 "$@"
}

# add_module NAME: puts it into the initramfs, after those that it depends on, unless it is built in.
add_module() {
    local file name
    file=$(grep -E "/${1//[-_]/[-_]}\.ko" modules.txt) && [[ ! -e modules/$1 ]] || return 0
    xz -dcf "$file" >"modules/$1"
    for name in $(grep -azm1 '^depends=' "modules/$1" | tr '\0,' '  ' | cut -d= -f2); do add_module "$name"; done
    echo "$1" >>modules/order
}

write_initramfs() (
    mkdir -p "$MACHINE/initramfs/modules" && cd "$MACHINE/initramfs" || return
    find "$SYSROOT" -name '*.ko*' >modules.txt
    for name in virtio_pci 9pnet_virtio 9p nfsd nfsv4; do add_module "$name"; done
    cp "$(find "$SYSROOT" -path '*/bin/busybox')" "$HERE/init" .
    printf '%s\n' "$ARM" "$MACHINE" >folders
    find . | cpio --quiet -o -H newc -R 0:0 >../initramfs.cpio
)

# Programs of these names stand in for the host's in tests/e2e, which then measure on the machine.
write_stand_ins() {
    local name
    mkdir -p "$MACHINE/stand-ins/bin"
    for name in hpcrun timeout uname gcc g++; do
        case $name in
        g*) echo "exec aarch64-linux-gnu-$name \"\$@\" --sysroot='$SYSROOT' -idirafter /usr/include" ;;
        *) echo "exec '$HERE/on-machine' $name \"\$@\"" ;;
        esac | sed '1i#!/bin/sh' | install /dev/stdin "$MACHINE/stand-ins/bin/$name"
    done
}

start_machine() {
    fetch_system
    cross_make collector CFLAGS=-O2
    cross_make "$ARM"/build/bin/{hpcfnbounds,hpcstruct-lite,hpcmerge,hpcreport} CFLAGS=-O0
    write_initramfs
    write_stand_ins
    mkfifo "$MACHINE/jobs"
    timeout 400 qemu-system-aarch64 -accel tcg -M virt -cpu neoverse-n1,pmu=on -icount shift=2 -m 1024 \
        -nodefaults -nic none -display none -no-reboot -serial stdio \
        -virtfs "local,path=$ARM,mount_tag=arm,security_model=none,readonly=on" \
        -virtfs "local,path=$MACHINE,mount_tag=tests,security_model=none" \
        -kernel "$SYSROOT"/boot/vmlinuz-* -initrd "$MACHINE/initramfs.cpio" \
        -append 'console=ttyAMA0 quiet panic=-1 cryptomgr.notests' \
        <>"$MACHINE/jobs" &>"$MACHINE/console" 3>&- &
    echo $! >"$MACHINE/pid"
    eventually grep -q '^ready' "$MACHINE/console" || { cat "$MACHINE/console" && return 1; }
}

stop_machine() {
    [[ ! -e $MACHINE/pid ]] || kill "$(<"$MACHINE/pid")"
}

on_machine() {
    "$HERE/on-machine" "$@"
}
