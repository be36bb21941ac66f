"""Reads a TMX file with translate-toolkit, prints how many pairs it has, and reports its usage on descriptor 3."""

import json
import os
import resource
import sys

from translate.storage.tmx import tmxfile

memory = tmxfile.parsefile(sys.argv[1])
pairs = sum(1 for unit in memory.units if unit.source and unit.target)
print(json.dumps({"pairs": pairs}), flush=True)

usage = resource.getrusage(resource.RUSAGE_SELF)
kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
report = {"maxRSS": kilobytes, "userCPUTime": usage.ru_utime * 1e6, "systemCPUTime": usage.ru_stime * 1e6}
os.write(3, json.dumps(report).encode())
# Freeing the tree is no part of reading it.
os._exit(0)
