"""A peer reads one JSON request a line, {"call": NAME, ...arguments}, and writes one JSON answer a line."""

import json
import os
import sys

# Libraries print too, so the answers keep standard output to themselves.
answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)


def serve(peer):
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps(getattr(peer, request.pop("call"))(**request)), file=answers, flush=True)
