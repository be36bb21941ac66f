"""Trains LoRA adapters with PyTorch and PEFT, and converts models for CTranslate2."""

import random
import tempfile
import time
from pathlib import Path

from protocol import serve

import peft
import torch
import transformers
from ctranslate2.converters import TransformersConverter
from torch.nn.utils.rnn import pad_sequence

RANK, RATE, EPOCHS, BATCH_TOKENS, WARM_UP = 16, 2e-3, 3, 512, 0.06
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
IGNORED_LABEL = -100

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def take_tokens(examples, tokens, generator):
    taken = []
    for example in generator.sample(examples, len(examples)):
        if tokens <= 0:
            break
        taken.append(example)
        tokens -= len(example[1])
    return taken


def length_sorted_batches(examples, generator):
    shuffled = generator.sample(examples, len(examples))
    batches, tokens = [], BATCH_TOKENS
    for example in sorted(shuffled, key=lambda example: max(map(len, example))):
        if tokens + len(example[1]) / 2 > BATCH_TOKENS:
            batches.append([])
            tokens = 0
        batches[-1].append(example)
        tokens += len(example[1])
    return generator.sample(batches, len(batches))


def padded(rows, value):
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)


def fit(model, batches, precision):
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, lr=RATE, betas=(0.9, 0.98), fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1, 2 * (steps - step) / steps)
    )
    for batch in batches:
        sources, targets = zip(*batch)
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=precision == "bf16"):
            loss = model(
                input_ids=padded(sources, model.config.pad_token_id),
                attention_mask=padded([[1] * len(source) for source in sources], 0),
                labels=padded(targets, IGNORED_LABEL),
                use_cache=False,
            ).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def seconds_when_warm(work):
    work()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def product_seconds(dtype):
    matrix = torch.ones(512, 512, dtype=dtype)
    return seconds_when_warm(lambda: (matrix @ matrix, matrix @ matrix.T))


class Peer:
    def versions(self):
        return {"PyTorch": torch.__version__, "Transformers": transformers.__version__, "PEFT": peft.__version__}

    def load(self, directory, prefix, threads):
        torch.set_num_threads(threads)
        self.directory, self.prefix = directory, prefix
        self.tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(Path(directory) / "tokenizer.json"), eos_token="</s>", pad_token="<pad>", unk_token="<unk>"
        )

    def fastest_precision(self, pairs):
        # Without hardware for bf16, one step in it can take minutes.
        if product_seconds(torch.bfloat16) > 3 * product_seconds(torch.float32):
            return "fp32"
        batches = length_sorted_batches(self._encode(pairs), random.Random(0))[:2]

        def seconds(precision):
            model = self._with_adapter(precision)
            return seconds_when_warm(lambda: fit(model, batches, precision))

        return min(DTYPES, key=seconds)

    def train(self, pairs, general, general_share, seed, precision):
        torch.manual_seed(seed)
        generator = random.Random(seed)
        model = self._with_adapter(precision)
        start = time.perf_counter()
        examples, general = self._encode(pairs), self._encode(general)
        general_tokens = general_share * sum(len(target) for _, target in examples)
        epochs = [examples + take_tokens(general, general_tokens, generator) for _ in range(EPOCHS)]
        batches = [batch for epoch in epochs for batch in length_sorted_batches(epoch, generator)]
        fit(model, batches, precision)
        self.adapter = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
        return {"seconds": time.perf_counter() - start, "steps": len(batches)}

    def convert(self, output, adapted):
        """Writes the base model for CTranslate2, with the last adapter merged in if `adapted`."""
        model = self._with_adapter("fp32")
        if adapted:
            peft.set_peft_model_state_dict(model, self.adapter)
        with tempfile.TemporaryDirectory(dir=Path(output).parent) as scratch:
            (model.merge_and_unload() if adapted else model.unload()).save_pretrained(scratch)
            self.tokenizer.save_pretrained(scratch)
            TransformersConverter(scratch).convert(f"{scratch}/converted", quantization="int8")
            Path(scratch, "converted").rename(output)

    def _with_adapter(self, precision):
        base = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            self.directory, dtype=DTYPES[precision], dropout_rate=0.0
        )
        config = peft.LoraConfig(task_type="SEQ_2_SEQ_LM", r=RANK, lora_alpha=RANK, target_modules="all-linear")
        return peft.get_peft_model(base, config).train()

    def _encode(self, pairs):
        if not pairs:
            return []
        sources = self.tokenizer([self.prefix + pair["source"] for pair in pairs]).input_ids
        return list(zip(sources, self.tokenizer([pair["target"] for pair in pairs]).input_ids))


serve(Peer())
