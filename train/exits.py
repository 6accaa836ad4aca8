"""Trains the first judge's exits again, to foretell what its last layer will say. The rest of the adapter stays."""

import argparse
import random
from itertools import islice
from pathlib import Path

import torch
from model import FIRST_BASE, Judge, Tokens, open_judge
from torch import Tensor

from train import Example, batches, read

LEARNING_RATE = 2e-3
BATCH_SIZE = 64
# The judge's states are large, so only so many batches are held at once. The exits read each of them several times.
HELD_BATCHES, READINGS = 150, 4
# The log-odds of "replaces" and "known", each against "new", around which a pair stops being plainly new.
DOUBT_FROM = torch.tensor([-2.3, 0.2])
SHARPNESS = 2.0


def plainly_new(logits: Tensor, batch: list[Example]) -> Tensor:
    """Returns, from 0 to 1, how plainly new the judge finds each pair. A pair that is labelled otherwise gets 0."""
    doubt = (logits[:, :2] - logits[:, 2:] - DOUBT_FROM.to(logits.device)).amax(1)
    return torch.sigmoid(-SHARPNESS * doubt) * torch.tensor([e.allowed[2] for e in batch], device=logits.device)


def train(judge: Judge, examples: list[Example]) -> None:
    exits = [tensor for name, tensor in judge.adapter.items() if ".exit." in name]
    optimizer = torch.optim.AdamW(exits, LEARNING_RATE, weight_decay=0.1)
    epoch = batches(examples, BATCH_SIZE)
    unread, step, steps = iter(epoch), 0, READINGS * len(epoch)
    while chosen := list(islice(unread, HELD_BATCHES)):
        held: list[tuple[Tokens, dict[str, Tensor], Tensor]] = []
        with torch.no_grad():
            for batch in chosen:
                tokens = judge.tokens([example.tokens for example in batch])
                logits, states = judge(tokens)
                held.append((tokens, states, plainly_new(logits, batch)))
        for _ in range(READINGS):
            for tokens, states, wanted in random.sample(held, len(held)):
                step += 1
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(step / 50, 1 - (step - 1) / steps)
                log_odds = judge.exits(tokens, states)
                loss = torch.nn.functional.binary_cross_entropy_with_logits(log_odds, wanted[:, None].expand_as(log_odds))
                torch.autograd.backward(loss)
                optimizer.step()
                optimizer.zero_grad()
        print(f"step {step} of {steps}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="the output of `go run ./train/pairs -exits`")
    parser.add_argument("adapter", type=Path, help="the first judge's adapter, which is rewritten")
    args = parser.parse_args()

    judge = open_judge(FIRST_BASE).eval()
    judge.load(args.adapter)
    train(judge, read(args.pairs))
    judge.save(args.adapter)


if __name__ == "__main__":
    main()
