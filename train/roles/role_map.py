"""Train the role map, which tells what a fact says of a name, and what a hop of a question asks of it.

The embedder takes "the boss of Ana" to be as close to "Ana manages Omar" as to "Ana reports to
Lena". From relations.txt this learns a short code for a hop, and one for a fact and one of its
names. A code is a projection of the text's vector, plus a part for each word around the name.
A fact's code has a high product with the hops that it answers, and a high cosine with the
facts that say the same kind of thing of their name. One more number is the log odds that it
takes the place of those, because the name has one such value or because it tells of a change. The last,
from the words alone, is the log odds that the name is the value that was changed.
"""

import argparse
import random
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import torch
from embedder import Embedder
from wordings import FRAMES, SLOT, Relation, read_relations, state, wordings_of

# A code has RANK numbers, and two more.
RANK, FILLS, STEPS, BATCH = 48, 3, 1200, 384
# The noise and the dropped words stand for wordings that the data lacks.
NOISE, DROPPED, DECAY = 0.5, 0.6, 0.05
# A word's part is stored in bytes, as a multiple of this.
WORD_UNIT = 1 / 32


def features(template: str, known: str, prefix: str) -> list[str]:
    """Return the words and pairs of words around the known slot, as roleFeatures in retrieval does."""
    words = [
        "@" if word == known else "#" if SLOT.fullmatch(word) else word.lower()
        for word in re.findall(r"'s|[\w-]+", template)
        if word.lower() not in ("the", "a", "an")
    ]
    at = words.index("@")
    sides = "[]" if "#" in words[:at] else "<>"
    sided = [sides[i > at] + word for i, word in enumerate(words) if i != at]
    return [prefix + feature for feature in sided + [f"{a} {b}" for a, b in pairwise(words)]]


def kinds_feature(kinds: dict[str, str], known: str, rng: random.Random) -> str:
    """Return what kindsOfNames in retrieval does for a fact with some kinds in its slots. That is wrong at times."""

    def guess(kind: str) -> str:
        if kind in ("number", "pastime", "day") or rng.random() < 0.05:
            return "none"
        return "person" if rng.random() < (0.9 if kind == "person" else 0.1) else "thing"

    others = [guess(kind) for slot, kind in kinds.items() if slot != known]
    return f"f{guess(kinds[known]).replace('none', 'thing')}:{others[0] if others else 'none'}"


@dataclass
class Examples:
    """Hops and facts. A fact counts twice: from its first name, and from its later one."""

    hops: list[str] = field(default_factory=list)
    hop_features: list[list[str]] = field(default_factory=list)
    # asks has the roles that answer each hop. A role is a relation and the side that is known.
    asks: list[set[int]] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    fact_features: list[list[str]] = field(default_factory=list)
    roles: list[int] = field(default_factory=list)
    replaces: list[bool] = field(default_factory=list)
    # former_features has those around each earlier value, and
    # third_features those around the names of other facts with three.
    former_features: list[list[str]] = field(default_factory=list)
    third_features: list[list[str]] = field(default_factory=list)


def examples(relations: list[Relation]) -> Examples:
    found = Examples()
    numbers: dict[tuple[object, str], int] = {}
    asks: dict[str, set[int]] = {}
    for number, relation in enumerate(relations):
        # A change to one relation leaves the others' examples as they are.
        rng = random.Random(relation.lines["say"][0])
        side = {"S": "S", "O": "S" if relation.symmetric else "O"}
        for label, template in wordings_of(relation, FILLS, rng):
            # The facts that nothing asks for have nothing in common.
            kind = number if relation.lines["O"] else template
            slots = re.findall(r"\b[SO]\b", template)
            fact, kinds = state(template, relation, rng)
            found.facts.append(fact)
            if label == "change" and "X" in kinds:
                found.former_features.append(features(template, "X", "f"))
            for known in (slots[0], slots[-1]):
                found.fact_features.append([*features(template, known, "f"), kinds_feature(kinds, known, rng)])
                found.roles.append(numbers.setdefault((kind, side[known]), len(numbers)))
                found.replaces.append(side[known] == "S" and (label == "change" or label == "say" and relation.single))
        for wording in relation.lines["say"]:
            third = rng.choice(FRAMES["third"]).format(wording)
            found.third_features += [features(third, known, "f") for known in SLOT.findall(third)]
        for wanted, known in ("OS", "SO"):
            for phrase in relation.lines[wanted]:
                asks.setdefault(SLOT.sub("S", phrase), set()).add(numbers[number, side[known]])
    for phrase, roles in asks.items():
        found.hops.append(" ".join(SLOT.sub("", phrase).split()))
        found.hop_features.append(features(phrase, "S", "h"))
        found.asks.append(roles)
    return found


def balanced_loss(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    softplus = torch.nn.functional.softplus
    return (softplus(-scores) * right).sum() / right.sum() + 2 * (softplus(scores) * ~right).sum() / (~right).sum()


def train(data: Examples, hops: torch.Tensor, facts: torch.Tensor) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
    """Return the projections of a hop, a first name and a later name, each row ending in its offset, and the words."""
    torch.manual_seed(1)
    vocabulary = {"": 0}
    hop_words, fact_words, former_words, third_words = (
        torch.nn.utils.rnn.pad_sequence(
            [torch.tensor([vocabulary.setdefault(f, len(vocabulary)) for f in row]) for row in rows], batch_first=True
        )
        for rows in (data.hop_features, data.fact_features, data.former_features, data.third_features)
    )
    fact_words, roles = fact_words.view(len(facts), 2, -1), torch.tensor(data.roles).view(-1, 2)
    replaces = torch.tensor(data.replaces).view(-1, 2)
    answers = torch.tensor([[role in asked for role in range(max(data.roles) + 1)] for asked in data.asks])
    means = torch.stack([hops.mean(0), facts.mean(0), facts.mean(0)])
    matrices = (0.1 * torch.randn(3, RANK + 2, hops.shape[1])).requires_grad_()
    words = torch.zeros(len(vocabulary), RANK + 2, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.AdamW([matrices, bias], lr=0.03, weight_decay=DECAY)
    optimizer.add_param_group({"params": [words], "lr": 0.01})
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, STEPS)

    def noisy(vectors: torch.Tensor) -> torch.Tensor:
        return vectors + NOISE * vectors.std() * torch.randn_like(vectors)

    def some_words(ids: torch.Tensor) -> torch.Tensor:
        kept = ids * (torch.rand(ids.shape) > 2 * DROPPED * torch.rand(*ids.shape[:-1], 1))
        return torch.nn.functional.embedding_bag(kept.flatten(0, -2), words, mode="sum", padding_idx=0)

    for _ in range(STEPS):
        some, some_hops = torch.randperm(len(facts))[:BATCH], torch.randperm(len(hops))[:BATCH]
        asked = noisy(hops[some_hops] - means[0]) @ matrices[0].T + some_words(hop_words[some_hops])
        said = (noisy(facts[some] - means[1]) @ matrices[1:].mT).transpose(0, 1).flatten(0, 1)
        of_words = some_words(fact_words[some])
        said, role = said + of_words, roles[some].flatten()
        unit = torch.nn.functional.normalize(said[:, :RANK])
        loss = balanced_loss(asked[:, :RANK] @ said[:, :RANK].T + bias, answers[some_hops][:, role])
        loss += balanced_loss(said[:, RANK], replaces[some].flatten()) / 2
        loss += balanced_loss(10 * (unit[::3] @ unit.T - 0.5), role[::3, None] == role)
        thirds = third_words[torch.randperm(len(third_words))[: 2 * BATCH]]
        former = torch.cat([some_words(former_words), some_words(thirds), of_words])[:, RANK + 1]
        loss += balanced_loss(former, torch.arange(len(former)) < len(former_words)) / 4
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
    projections = torch.cat([matrices, -matrices @ means[..., None]], 2).detach()
    return projections, {word: words[number].detach() for word, number in vocabulary.items() if word}


def save(path: Path, projections: torch.Tensor, words: dict[str, torch.Tensor]) -> None:
    """Write the projections as floats, and then each word, a zero byte and its part."""
    parts = [projections.numpy().astype("<f4").tobytes()]
    for word, part in words.items():
        parts += [word.encode(), b"\0", (part / WORD_UNIT).round().clamp(-127, 127).to(torch.int8).numpy().tobytes()]
    path.write_bytes(b"".join(parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", type=Path, default=Path("internal/models/search.safetensors"))
    parser.add_argument("--out", type=Path, default=Path("retrieval/follow_roles.bin"))
    args = parser.parse_args()
    data = examples(read_relations())
    embedder = Embedder()
    embedder.load(args.adapter)
    with torch.no_grad():
        hops, facts = embedder.queries(data.hops), embedder.passages(data.facts)
    save(args.out, *train(data, hops, facts))


if __name__ == "__main__":
    main()
