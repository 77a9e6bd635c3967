UNIT_TESTED += hpcrun/callpath/generated/code_list.c
