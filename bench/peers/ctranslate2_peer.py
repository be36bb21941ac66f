"""Translates with CTranslate2 in int8."""

import sys
import time

from protocol import serve

# CTranslate2 imports these for its converters where it finds them, and their memory would count against it.
sys.modules["torch"] = sys.modules["transformers"] = None

import ctranslate2
from tokenizers import Tokenizer


class Peer:
    def versions(self):
        return {"Python": sys.version.split()[0], "CTranslate2": ctranslate2.__version__}

    def load(self, directory, tokenizer, prefix, workers, threads, batch):
        self.translator = ctranslate2.Translator(
            directory, compute_type="int8", inter_threads=workers, intra_threads=threads
        )
        self.tokenizer = Tokenizer.from_file(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.prefix, self.batch = prefix, batch

    def translate(self, requests, beam):
        """Each request is a list of sentences, and starts when the one before it has ended."""
        start = time.perf_counter()
        translations = [text for sentences in requests for text in self._translate(sentences, beam)]
        return {"seconds": time.perf_counter() - start, "translations": translations}

    def _translate(self, sentences, beam):
        sources = [encoded.tokens for encoded in self.tokenizer.encode_batch([self.prefix + s for s in sentences])]
        results = self.translator.translate_batch(sources, beam_size=beam, max_batch_size=self.batch)
        return self.tokenizer.decode_batch(
            [[self.tokenizer.token_to_id(token) for token in result.hypotheses[0]] for result in results]
        )


serve(Peer())
