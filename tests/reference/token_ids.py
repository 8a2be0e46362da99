"""Writes texts and the ids that Hugging Face's tokenizer gives them. Usage: token_ids.py VOCAB.txt OUT.json"""

import json
import random
import sys
import unicodedata
from pathlib import Path

from tokenizers import BertWordPieceTokenizer

tokenizer = BertWordPieceTokenizer(sys.argv[1], lowercase=True)
tokenizer.enable_truncation(256)

texts = [
    "",
    "$5 + 3 = 8 <a|b> ~x^2 `q` 50% \u20ac9 \u00a91 \u00b12",
    "Cr\u00e8me\tbr\u00fbl\u00e9e\r\n\u0130STANBUL \u039f\u0394\u039f\u03a3 Stra\u00dfe \ufb01ne \ud55c\uad6d\uc5b4",
    "so\u00adft zero\u200bwidth \ufeffmark nul\0led \ufffd next\x85line no\u00a0break \ufffe \uffff",
    "cat\U0001f408s \U0001f408 \u2764\ufe0f a\U00020000b a\U0002b820b \U00010400 \U000f0000x",
    "[CLS] a[MASK]b [mask] [SEP][PAD] [UNK] [unused1] ##ing",
    "a" * 100,
    "a" * 101,
    "\u00e9" * 100,
    *(" ".join(["unaffordable"] * count) for count in (63, 64, 84, 85, 300)),
]
# Every character of Unicode 3.2's first plane whose category has not changed, as the two sides' tables differ in age.
old = unicodedata.ucd_3_2_0
letters = [c for c in map(chr, range(0x10000)) if old.category(c) == unicodedata.category(c) not in ("Cn", "Cs")]
texts += [" ".join(f"a{c}b" for c in letters[start : start + 40]) for start in range(0, len(letters), 40)]
draw = random.Random(1)
common = letters[:0x500] + list("abcdefghijklmnopqrstuvwxyz   ") * 80
texts += ["".join(draw.choices(common, k=60)) for _ in range(300)]

Path(sys.argv[2]).write_text(json.dumps({text: tokenizer.encode(text).ids for text in texts}))
