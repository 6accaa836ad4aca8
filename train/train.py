"""Trains the judge's adapter on the pairs that `go run ./train/pairs` prints."""

import argparse
import json
import math
import random
import time
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import torch
from model import FIRST_BASE, LABELS, SECOND_BASE, Judge, encode, open_judge

LEARNING_RATE = 7e-4
LABEL_SMOOTHING = 0.01
EXIT_WEIGHT = 1.0
# Every third batch of the first judge stops after so many layers, and only teaches the exits, at less than half the cost.
SHALLOW_DEPTH = 4


@dataclass
class Example:
    tokens: list[int]
    # Whether each of LABELS may be the right one. Some sources only rule one out.
    allowed: list[bool]
    epoch: int


def read(path: Path) -> list[Example]:
    rows = [json.loads(line) for line in path.read_text().split("\n") if line]
    tokens = encode([(row["stored"], row["incoming"]) for row in rows])
    return [
        Example(pair, [label in row["labels"] for label in LABELS], row["epoch"])
        for pair, row in zip(tokens, rows, strict=True)
    ]


def batches(examples: list[Example], size: int) -> list[list[Example]]:
    """Returns one epoch. A batch holds pairs of about one length, so that little of it is padding."""
    ordered = sorted(examples, key=lambda example: len(example.tokens) * random.uniform(0.96, 1.04))
    epoch = [ordered[i : i + size] for i in range(0, len(ordered), size)]
    random.shuffle(epoch)
    return epoch


def loss_of(judge: Judge, batch: list[Example], shallow: bool) -> torch.Tensor:
    tokens = judge.tokens([example.tokens for example in batch])
    logits, states = judge(tokens, SHALLOW_DEPTH if shallow else None)
    allowed = torch.tensor([example.allowed for example in batch], device=judge.device)
    if shallow:
        return EXIT_WEIGHT * exit_loss(judge.exits(tokens, states), allowed)
    log_odds = logits.log_softmax(-1)
    missed = -log_odds.masked_fill(~allowed, -1e9).logsumexp(-1).mean()
    loss: torch.Tensor = (1 - LABEL_SMOOTHING) * missed - LABEL_SMOOTHING * log_odds.mean()
    return loss + EXIT_WEIGHT * exit_loss(judge.exits(tokens, states), allowed) if states else loss


def exit_loss(exits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """The exits learn whether a pair is new. One that may or may not be teaches them nothing."""
    may_be_new, may_be_other = allowed[:, 2:], allowed[:, :2].any(1, keepdim=True)
    losses = torch.nn.functional.softplus(torch.where(may_be_new, -exits, exits))
    return (losses * (may_be_new != may_be_other)).mean()


def train(judge: Judge, examples: list[Example], rate: float, size: int, seconds: float) -> None:
    epochs = groupby(examples, lambda example: example.epoch)
    steps = [batch for _, epoch in epochs for batch in batches(list(epoch), size)]
    optimizer = torch.optim.AdamW(judge.parameters(), rate, weight_decay=0.01, fused=True)
    began, losses = time.monotonic(), []
    for step, batch in enumerate(steps, 1):
        done = max((step - 1) / len(steps), (time.monotonic() - began) / seconds)
        if done >= 1:
            break
        optimizer.param_groups[0]["lr"] = rate * min(step / 50, 1 - done)
        loss = loss_of(judge, batch, shallow=judge.has_exits and step % 3 == 0)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(judge.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 100 == 0:
            print(
                f"step {step} of {len(steps)}: loss {sum(losses[-100:]) / 100:.3f} after {time.monotonic() - began:.0f} s",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("adapter", type=Path, help="where to write the adapter")
    parser.add_argument("--rate", type=float, default=LEARNING_RATE)
    parser.add_argument("--second", action="store_true", help="train the second judge")
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--minutes", type=float, default=math.inf, help="end by then, leaving pairs out if need be")
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    args = parser.parse_args()

    judge = open_judge(SECOND_BASE if args.second else FIRST_BASE)
    if args.start:
        judge.load(args.start)
    train(judge, read(args.pairs), args.rate, args.batch, 60 * args.minutes)
    judge.save(args.adapter)


if __name__ == "__main__":
    main()
