"""The default embedder, with the search adapter."""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

BASE = "intfloat/e5-small-v2"
ADAPTED = ("attention.self.value", "attention.output.dense", "intermediate.dense")
RANK = 16
QUERY_TOKENS_MAX, PASSAGE_TOKENS_MAX = 112, 72
# Texts of about one length are run together, up to this many tokens with their padding.
BATCH_TOKENS = 400


class Adapted(nn.Module):
    """A frozen linear layer with a trainable change of low rank."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / math.sqrt(frozen.in_features))
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, x: Tensor) -> Tensor:
        return self.frozen(x) + x @ self.down.T @ self.up.T


class Embedder(nn.Module):
    """Its adapter changes nothing until it is trained or loaded."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.model = AutoModel.from_pretrained(BASE).eval().requires_grad_(False)
        for layer in self.model.modules():
            if isinstance(layer, nn.Linear):
                layer.bfloat16()  # Or else each step would convert it.
        self.adapted = {}
        for name, layer in list(self.model.named_modules()):
            if name.endswith(ADAPTED):
                self.adapted[name] = Adapted(layer)
                self.model.set_submodule(name, self.adapted[name])

    def queries(self, texts: list[str]) -> Tensor:
        return self.embed(["query: " + text for text in texts], QUERY_TOKENS_MAX)

    def passages(self, texts: list[str]) -> Tensor:
        return self.embed(["passage: " + text for text in texts], PASSAGE_TOKENS_MAX)

    def embed(self, texts: list[str], tokens_max: int) -> Tensor:
        ids = self.tokenizer(texts, truncation=True, max_length=tokens_max)["input_ids"]
        order = sorted(range(len(ids)), key=lambda i: -len(ids[i]))
        sums, start = [], 0
        while start < len(order):
            longest = len(ids[order[start]])
            batch = [i for i in order[start : start + BATCH_TOKENS // longest] if 2 * len(ids[i]) > longest]
            tokens = torch.tensor([ids[i] + [0] * (longest - len(ids[i])) for i in batch])
            with torch.autocast("cpu", torch.bfloat16):
                states = self.model(tokens, attention_mask=tokens != 0).last_hidden_state
            sums.append((states.float() * (tokens != 0)[..., None]).sum(1))
            start += len(batch)
        return functional.normalize(torch.cat(sums)[torch.tensor(order).argsort()])

    def save(self, path: Path, share: float) -> None:
        """Write a share of the adapter's change."""
        tensors = {}
        for name, layer in self.adapted.items():
            tensors[name + ".lora_A"] = layer.down.detach().half()
            tensors[name + ".lora_B"] = (share * layer.up.detach()).half()
        save_file(tensors, path)

    def load(self, path: Path) -> None:
        tensors = load_file(path)
        for name, layer in self.adapted.items():
            layer.down.data, layer.up.data = tensors[name + ".lora_A"].float(), tensors[name + ".lora_B"].float()
