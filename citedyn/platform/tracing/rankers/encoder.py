"""A pretrained text encoder, fine-tuned to classify a reference by its title and contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch

from citedyn.errors import CitedynError
from citedyn.platform.models.device import choose_device, product_type
from citedyn.platform.tracing.rankers.base import Documents, Ranker, by_document
from citedyn.platform.tracing.tei.document import Document
from citedyn.progress import progress

# Characters kept on each side of a mention.
_CONTEXT_REACH = 60
_BATCH = 16
_WARMUP_SHARE = 0.1


@dataclass(kw_only=True, eq=False)
class Encoder(Ranker):
    """text_model: a Hugging Face name or a folder. negatives: entries drawn for each source."""

    name = "encoder"

    text_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    tokens: int = 96
    epochs: int = 1
    negatives: int = 4
    learning_rate: float = 1e-4

    def fit(self, documents: Documents, labels: Sequence[np.ndarray]) -> Self:
        from torch.optim.lr_scheduler import LambdaLR

        random = np.random.default_rng(self.seed)
        torch.manual_seed(self.seed)
        tokenizer, network = self._load()
        # Each epoch sees too few of the words to improve their vectors.
        network.get_input_embeddings().requires_grad_(False)
        texts, truth = _texts(documents), np.concatenate(labels)
        batches = [batch for _ in range(self.epochs) for batch in self._batches(truth, random)]
        trained = {name: part for name, part in network.named_parameters() if part.requires_grad}
        optimiser = torch.optim.AdamW(trained.values(), self.learning_rate, fused=True)
        steps = len(batches)
        schedule = LambdaLR(
            optimiser, lambda step: min((step + 1) / (_WARMUP_SHARE * steps), 1 - step / steps)
        )
        network.train()
        with progress("Fine-tuning", steps) as advance:
            for batch in batches:
                logits = self._logits(tokenizer, network, [texts[row] for row in batch])
                target = torch.as_tensor(truth[batch]).to(logits)
                torch.nn.functional.binary_cross_entropy_with_logits(logits, target).backward()
                torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
                advance(1)
        self.arrays = {name: part.detach().cpu().numpy() for name, part in trained.items()}
        return self

    def score(self, documents: Documents) -> list[np.ndarray]:
        tokenizer, network = self._load()
        weights = {name: torch.as_tensor(array) for name, array in self.arrays.items()}
        network.load_state_dict(weights, strict=False)
        network.eval()
        texts = _texts(documents)
        scores = np.zeros(len(texts))
        by_length = np.argsort([len(title) + len(contexts) for title, contexts in texts])
        with torch.inference_mode():
            for start in range(0, len(texts), 2 * _BATCH):
                batch = by_length[start : start + 2 * _BATCH]
                logits = self._logits(tokenizer, network, [texts[row] for row in batch])
                scores[batch] = logits.sigmoid().cpu().numpy()
        return by_document(scores, documents)

    def _batches(self, truth: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
        sources = np.flatnonzero(truth)
        others = random.permutation(np.flatnonzero(~truth))[: self.negatives * len(sources)]
        rows = random.permutation(np.concatenate([sources, others]))
        return np.array_split(rows, max(len(rows) // _BATCH, 1))

    def _logits(self, tokenizer: Any, network: Any, texts: list[tuple[str, str]]) -> torch.Tensor:
        inputs = tokenizer(
            texts, padding=True, truncation=True, max_length=self.tokens, return_tensors="pt"
        )
        native = product_type("auto", network.device) == torch.bfloat16
        with torch.autocast(network.device.type, torch.bfloat16, enabled=native):
            logits: torch.Tensor = network(**inputs.to(network.device)).logits
        return logits[:, 0].float()

    def _load(self) -> tuple[Any, Any]:
        try:
            import transformers
        except ImportError as error:
            raise CitedynError(
                "The encoder needs transformers. Run: pip install 'citedyn[text]'"
            ) from error

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.text_model, trust_remote_code=False
            )
            network = transformers.AutoModelForSequenceClassification.from_pretrained(
                self.text_model,
                num_labels=1,
                ignore_mismatched_sizes=True,
                trust_remote_code=False,
                dtype=torch.float32,
            )
        except (OSError, ValueError) as error:
            raise CitedynError(
                f"Cannot load the text model {self.text_model!r}: {str(error).splitlines()[0]} "
                "Give --text-model a Hugging Face name or a model's folder."
            ) from error
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        network.config.pad_token_id = tokenizer.pad_token_id
        return tokenizer, network.to(choose_device(self.device))


def _texts(documents: Documents) -> list[tuple[str, str]]:
    """For each entry, its title, and its mention count followed by its contexts."""
    return [
        (entry.title, f"{len(contexts)} mentions: {' | '.join(contexts)}")
        for document in documents
        for entry, contexts in zip(document.entries, _contexts(document), strict=True)
    ]


def _contexts(document: Document) -> list[list[str]]:
    contexts: list[list[str]] = [[] for _ in document.entries]
    for entry, paragraph, start, end in document.mentions:
        text = document.paragraphs[paragraph].text
        before = text[max(start - _CONTEXT_REACH, 0) : start]
        contexts[entry].append(f"{before}@{text[end : end + _CONTEXT_REACH]}")
    return contexts
