"""Trains the search adapter on the histories that `go run ./bench/recall export` prints."""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path

import torch
from embedder import Embedder
from torch import Tensor
from torch.nn import functional

LEARNING_RATE = 1.5e-3
# How many of a search's points one unit of cosine is with this embedder.
POINTS_PER_COSINE = 80
# A search takes this share of what all queries have in common out of a query's vector.
BLAND_SHARE = 0.5
SILENCE_WEIGHT = 0.3
# This holds the order of the notes near the base model's, which is what serves other kinds of text.
BASE_WEIGHT, BASE_TEMPERATURE = 0.5, 1.5
# This keeps the scale of closeness where the thresholds of search and of the gate expect it.
DRIFT_WEIGHT = 0.05
# Only this share of the learnt change is kept. That does as well on notes, and better on other kinds of text.
KEPT = 0.9


@dataclass
class History:
    queries: list[str]
    notes: list[str]
    # How often it is trained on.
    passes: int
    # These have a row for each query, and a column for each note.
    word_points: Tensor
    right: Tensor
    # The vectors without the adapter.
    base_queries: Tensor
    base_notes: Tensor


@torch.no_grad()
def read(line: str, base: Embedder) -> History:
    history = json.loads(line)
    words, right, outdated = (
        torch.tensor([query[key] for query in history["queries"]]) for key in ("words", "right", "outdated")
    )
    queries, notes = [query["text"] for query in history["queries"]], history["notes"]
    # An outdated answer matches as well as the right one. Telling them apart is a later step's job.
    word_points = words.float().masked_fill(outdated, -100)
    passes = 1 if history["single_claims"] else 2
    return History(queries, notes, passes, word_points, right, base.queries(queries), base.passages(notes))


class Trainer:
    """Takes one step for each pass over a history."""

    def __init__(self, embedder: Embedder, histories: list[History]) -> None:
        self.embedder = embedder
        self.steps = [history for history in histories for _ in range(history.passes)]
        random.shuffle(self.steps)
        self.optimizer = torch.optim.AdamW([p for p in embedder.parameters() if p.requires_grad])
        self.bland = BLAND_SHARE * torch.cat([history.base_queries for history in histories]).mean(0)
        totals = torch.cat([(self.meaning(h.base_queries, h.base_notes) + h.word_points).logsumexp(1) for h in histories])
        answered = torch.cat([history.right.any(1) for history in histories])
        # The points of saying nothing lie between those of the queries with an answer and of those without.
        self.silence = (totals[answered].median() + totals[~answered].median()) / 2

    def meaning(self, queries: Tensor, notes: Tensor) -> Tensor:
        return POINTS_PER_COSINE * (queries - self.bland) @ notes.T

    def loss(self, history: History) -> Tensor:
        notes, right, answered = self.embedder.passages(history.notes), history.right, history.right.any(1)
        meaning = self.meaning(self.embedder.queries(history.queries), notes)
        before = self.meaning(history.base_queries, history.base_notes)
        points = meaning + history.word_points
        # Each right note must beat the wrong ones, so that "Which database?" learns every database that it is shown.
        wrong = points.masked_fill(right, -100).logsumexp(1, keepdim=True)
        missed = (functional.softplus(wrong - points) * right).sum(1) / right.sum(1).clamp(min=1)
        over_silence = points.logsumexp(1) - self.silence
        misjudged = functional.softplus(torch.where(answered, -over_silence, over_silence))
        reordered = -((before / BASE_TEMPERATURE).softmax(1) * (meaning / BASE_TEMPERATURE).log_softmax(1)).sum(1)
        between_notes = POINTS_PER_COSINE * (notes @ notes.T - history.base_notes @ history.base_notes.T)
        drift = answered * (meaning - before).mean(1) ** 2 + between_notes.mean() ** 2
        return (missed + SILENCE_WEIGHT * misjudged + BASE_WEIGHT * reordered + DRIFT_WEIGHT * drift).mean()

    def step(self, number: int) -> None:
        self.optimizer.param_groups[0]["lr"] = LEARNING_RATE * min((number + 1) / 10, 1 - number / len(self.steps))
        self.optimizer.zero_grad()
        torch.autograd.backward(self.loss(self.steps[number]))
        self.optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path)
    parser.add_argument("adapter", type=Path)
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    embedder = Embedder()
    trainer = Trainer(embedder, [read(line, embedder) for line in args.histories.read_text().split("\n")[:-1]])
    for number in range(len(trainer.steps)):
        trainer.step(number)
        if number % 50 == 0:
            print(f"step {number} of {len(trainer.steps)}", flush=True)
    embedder.save(args.adapter, KEPT)


if __name__ == "__main__":
    main()
