seeds_unwind_tables() {
    compile call_paths/stacks.c
    objcopy -O binary -j .eh_frame_hdr -j .eh_frame stacks "$1/stacks"
}

seeds_frame_code() {
    compile call_paths/stacks.c
    objcopy -O binary -j .text stacks text
    split -b 256 text "$1/"
}
