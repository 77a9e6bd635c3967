"""Usage: hatchet_cost.py DATABASE FUNCTION

Prints the function's inclusive cost in each metric as json, as LLNL's Hatchet reads it.
"""
import contextlib
import json
import sys

import hatchet

with contextlib.redirect_stdout(sys.stderr):
    table = hatchet.GraphFrame.from_hpctoolkit_latest(sys.argv[1]).dataframe
rows = table[table["name"] == sys.argv[2]]
print(json.dumps({name: float(rows[name].sum()) for name in table if name.endswith(" (inc)")}))
