UNIT_TESTED += $(addprefix hpcrun/sources/heap/,address_table.c arrays.c blocks.c)
