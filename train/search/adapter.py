"""Trains the search adapter on the histories that `go run ./bench/recall export` prints."""

import argparse
import json
import math
import random
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

BASE = "intfloat/e5-small-v2"
# internal/models/search_adapter.go lists the same layers.
ADAPTED = ("attention.self.value", "attention.output.dense", "intermediate.dense")
RANK = 16
BATCH = 16
LEARNING_RATE = 1.5e-3
DROPOUT = 0.1
TOKENS_MAX = 48
# How much closeness one unit of cosine is with this embedder, and how many points one unit of closeness.
CLOSENESS_PER_COSINE = 4.2
POINTS_PER_CLOSENESS = 19
# The points of saying nothing.
SILENCE = 7.5
SILENCE_WEIGHT = 0.3
# This keeps the scale of closeness where search's thresholds expect it.
DRIFT_WEIGHT = 0.05
# Only this share of the learnt change is kept. That does as well on notes, and better on other kinds of text.
KEPT = 0.85


@dataclass
class Query:
    tokens: list[int]
    # One row or value for each claim of the query's history. The points are without the adapter.
    claims: Tensor
    points: Tensor
    right: Tensor


class Adapted(nn.Module):
    """A frozen linear layer with a trainable change of low rank."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / math.sqrt(frozen.in_features))
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, x: Tensor) -> Tensor:
        low = functional.dropout(x @ self.down.T, DROPOUT, training=torch.is_grad_enabled())
        return self.frozen(x) + low @ self.up.T


class Embedder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(BASE).eval().requires_grad_(False)
        for layer in self.model.modules():
            if isinstance(layer, nn.Linear):
                layer.bfloat16()  # Or else each step would convert it.
        self.adapted = {}
        for name, layer in list(self.model.named_modules()):
            if name.endswith(ADAPTED):
                self.adapted[name] = Adapted(layer)
                self.model.set_submodule(name, self.adapted[name])

    def forward(self, batch: list[Query]) -> Tensor:
        longest = max(len(query.tokens) for query in batch)
        tokens = torch.tensor([query.tokens + [0] * (longest - len(query.tokens)) for query in batch])
        with torch.autocast("cpu", torch.bfloat16):
            states = self.model(tokens, attention_mask=tokens != 0).last_hidden_state
        return functional.normalize((states.float() * (tokens != 0)[..., None]).sum(1), dim=-1)

    def save(self, path: Path) -> None:
        tensors = {}
        for name, layer in self.adapted.items():
            tensors[name + ".lora_A"] = layer.down.detach().half()
            tensors[name + ".lora_B"] = (KEPT * layer.up.detach()).half()
        save_file(tensors, path)


def read(path: Path) -> list[list[Query]]:
    """Returns batches, each with queries of about one length."""
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    queries = []
    for line in path.read_text().split("\n")[:-1]:
        history = json.loads(line)
        claims = torch.tensor(history["claims"])
        for query in history["queries"]:
            points = POINTS_PER_CLOSENESS * torch.tensor(query["closeness"]) + torch.tensor(query["words"])
            # An outdated answer matches as well as the right one. Telling them apart is a later step's job.
            points = points.masked_fill(torch.tensor(query["outdated"]), -100)
            tokens = tokenizer("query: " + query["text"], truncation=True, max_length=TOKENS_MAX)["input_ids"]
            queries.append(Query(tokens, claims, points, torch.tensor(query["right"])))
    random.shuffle(queries)
    queries.sort(key=lambda query: len(query.tokens))
    return [queries[i : i + BATCH] for i in range(0, len(queries), BATCH)]


def loss_of(query: Query, moved: Tensor) -> Tensor:
    """Returns the loss of a query whose vector the adapter has moved."""
    change = POINTS_PER_CLOSENESS * CLOSENESS_PER_COSINE * (query.claims @ moved)
    points = query.points + change
    total = points.logsumexp(0)
    if not query.right.any():
        return SILENCE_WEIGHT * functional.softplus(total - SILENCE)
    # Each right claim must beat the wrong ones, so that "Which database?" learns every database that it is shown.
    missed = functional.softplus(points[~query.right].logsumexp(0) - points[query.right]).mean()
    return missed + SILENCE_WEIGHT * functional.softplus(SILENCE - total) + DRIFT_WEIGHT * change.mean() ** 2


def train(embedder: Embedder, batches: list[list[Query]], epochs: int) -> None:
    with torch.no_grad():
        steps = [(batch, embedder(batch)) for batch in batches]
    optimizer = torch.optim.AdamW([p for p in embedder.parameters() if p.requires_grad], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 10, 1 - step / (epochs * len(steps)))
    )
    for epoch in range(epochs):
        random.shuffle(steps)
        total = 0.0
        for batch, before in steps:
            moved = embedder(batch) - before
            loss = torch.stack([loss_of(query, row) for query, row in zip(batch, moved, strict=True)]).mean()
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(steps):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--epochs", type=int, default=2)
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    embedder = Embedder()
    train(embedder, read(args.histories), args.epochs)
    embedder.save(args.adapter)


if __name__ == "__main__":
    main()
