"""Draws the files of this folder from the full corpora that README.md names.

    python examples/sample.py CORPORA

CORPORA has a folder for each direction, holding two-column TSV files: generic.tsv (Tatoeba),
generic-test.tsv (FLORES) and, for en-fr, medical.tsv (TICO-19).
"""

import random
import re
import sys
from pathlib import Path

SEED = 1
GENERAL_PAIRS = {"en-de": 3000, "en-fr": 3000, "en-hr": 3000, "ar-en": 1500}
DEMO_TRAINING, DEMO_TEST, DEMO_MORE = 400, 300, 600
NEAR_COPY_OVERLAP = 0.5


def shuffled_pairs(path):
    pairs = [tuple(line.split("\t")) for line in path.read_text("utf-8").split("\n") if line]
    random.Random(SEED).shuffle(pairs)
    return pairs


def write(name, pairs):
    path = Path(__file__).parent / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("".join(f"{source}\t{target}\n" for source, target in pairs).encode())


def letters(text):
    return " ".join(re.findall(r"[^\W\d_]+", text.casefold()))


def general_sample(pairs, count):
    """Draws without replacement, with odds that grow with the square of the source's words."""
    distinct = list({letters(source): (source, target) for source, target in pairs}.values())
    generator = random.Random(SEED)
    drawn = sorted(distinct, key=lambda pair: generator.expovariate(len(pair[0].split()) ** 2))[:count]
    generator.shuffle(drawn)
    return drawn


def without_near_copies(pairs, count):
    """The first `count` pairs whose sources all differ, by the Jaccard overlap of their 4-grams of letters."""
    kept, seen = [], []
    for source, target in pairs:
        text = letters(source)
        grams = {text[start : start + 4] for start in range(len(text) - 3)}
        if grams and all(len(grams & other) < NEAR_COPY_OVERLAP * len(grams | other) for other in seen):
            kept.append((source, target))
            seen.append(grams)
        if len(kept) == count:
            return kept
    raise ValueError(f"Only {len(kept)} of the {count} pairs wanted are distinct.")


corpora = Path(sys.argv[1])
for direction, count in GENERAL_PAIRS.items():
    write(f"{direction}/general.tsv", general_sample(shuffled_pairs(corpora / direction / "generic.tsv"), count))
    write(f"{direction}/general-test.tsv", shuffled_pairs(corpora / direction / "generic-test.tsv"))

dealt = DEMO_TRAINING + DEMO_TEST
medical = without_near_copies(shuffled_pairs(corpora / "en-fr/medical.tsv"), dealt + DEMO_MORE)
write("en-fr/medical-more.tsv", medical[dealt:])
demo = medical[:dealt]
# Later draws are likelier to have been passed over, so the two sets are dealt at random.
random.Random(SEED).shuffle(demo)
write("en-fr/medical.tsv", demo[:DEMO_TRAINING])
write("en-fr/medical-test.tsv", demo[DEMO_TRAINING:])
