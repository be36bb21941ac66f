"""Embeds with sentence-transformers."""

import base64
import sys
import time
import warnings

from protocol import serve

import sentence_transformers
import torch
import transformers

transformers.logging.disable_progress_bar()


class Peer:
    precision = None

    def versions(self):
        return {
            "Python": sys.version.split()[0],
            "sentence-transformers": sentence_transformers.__version__,
            "PyTorch": torch.__version__,
        }

    def configure(self, directory, precision, threads, batch):
        torch.set_num_threads(threads)
        self.batch = batch
        if precision == self.precision:
            return
        self.precision = precision
        dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
        self.model = sentence_transformers.SentenceTransformer(directory, device="cpu", model_kwargs={"dtype": dtype})
        if precision == "int8":
            with warnings.catch_warnings(action="ignore"):
                torch.ao.quantization.quantize_dynamic(self.model, {torch.nn.Linear}, dtype=torch.qint8, inplace=True)
        self.model.encode(["The first call is slower than the rest."])

    def embed(self, texts):
        start = time.perf_counter()
        vectors = self.model.encode(texts, batch_size=self.batch)
        seconds = time.perf_counter() - start
        return {"seconds": seconds, "vectors": [base64.b64encode(row.astype("float32")).decode() for row in vectors]}


serve(Peer())
