"""Train the role map, which tells what a fact says of a name, and what a hop of a question asks of it.

The embedder takes "the boss of Ana" to be as close to "Ana manages Omar" as to "Ana reports to
Lena". From relations.txt this learns a short code for a hop, and one for a fact and one of its
names. A code is a projection of the text's vector, plus a part for each word around the name.
A fact's code has a high product with the hops that it answers, and a high cosine with the
facts that say the same kind of thing of their name.
"""

import argparse
import random
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

RANK, FILLS, STEPS, BATCH = 48, 4, 500, 384
# The noise and the dropped words stand for wordings that the data lacks.
NOISE, DROPPED, DECAY = 0.5, 0.6, 0.05
# A word's part is stored in bytes, as a multiple of this.
WORD_UNIT = 1 / 32
SLOT = re.compile(r"\b[SOX]\b")
SYLLABLES = "ka ri mo len tar vi sol an dre bel nu cor ith ma zen or pa lu wes fin gal ho ter ny"
WORDS = "Amber Basin Cedar Delta Falcon Granite Hawk Ivory Lark Maple Nova Orbit Pine Quill River Slate Tiger Willow"
THINGS = "orders search payments email login reports images events billing export"
LISTED = {
    "city": "Paris Tokyo Munich Dallas Lagos Milan Perth Delhi Oslo Lima Leeds Busan Quebec Seville Warsaw",
    "country": "France Japan Brazil Nigeria Sweden India Mexico Poland Egypt Canada Europe Asia",
    "language": "French Hindi Swahili Dutch Korean English",
    "pastime": "tennis jazz football chess opera rugby pottery",
    "faith": "Buddhism Islam Judaism Hinduism Lutheranism",
    "code": "Go Rust Python Java TypeScript Ruby",
    "tool": "Grafana Slack Jira Datadog Vim Kibana",
    "day": "Monday Wednesday Friday March July October",
    "first": "Ana Omar Lena John Mei Carlos Fatima Peter Sara Ivan Aisha Tom Yuki Maria David Nina",
}


@dataclass
class Relation:
    """Ways to state one relation between S and O, and to ask for either."""

    kinds: dict[str, list[str]]
    symmetric: bool
    lines: dict[str, list[str]] = field(default_factory=dict)


def read_relations(path: Path) -> list[Relation]:
    relations: list[Relation] = []
    for line in path.read_text().splitlines():
        label, _, rest = line.partition(": ")
        if label in ("say", "S", "O"):
            relations[-1].lines[label] = rest.split(" | ")
        elif line and not line.startswith("#"):
            left, right = (side.split() for side in line.removesuffix(" both").split(" -> "))
            relations.append(Relation({"S": left, "O": right, "X": right}, line.endswith(" both")))
    return relations


def invent(kind: str, rng: random.Random) -> str:
    """Return a name for a thing of some kind."""
    if kind in LISTED:
        return rng.choice(LISTED[kind].split())
    made = "".join(rng.sample(SYLLABLES.split(), rng.choice((2, 3)))).capitalize()
    word, thing, number = rng.choice(WORDS.split()), rng.choice(THINGS.split()), rng.randrange(2, 99)
    first = rng.choice(LISTED["first"].split())
    forms = {
        "person": [f"{first} {made}", f"{first} {made}", f"{made} {word}", first],
        "service": [word, made, f"the {thing} service", f"{thing}-api", thing.capitalize(), f"Service {number}"],
        "project": [f"Project {word}", word],
        "database": [f"{thing}-db", f"pg-{word.lower()}", word],
        "library": [made.lower(), f"lib{thing}"],
        "host": [f"{word.lower()}-{number}", f"the {word} cluster"],
        "team": [f"Team {word}", f"the {thing} team", f"the {word} group"],
        "company": [made, f"{made} {rng.choice(('Labs', 'Systems', 'Bank', 'Foods', 'Inc'))}", f"{word} Media"],
        "site": [f"{word} House", f"the {made} office"],
        "school": [f"{made} University", f"the University of {made}"],
        "work": [f"The {word} of {made}", f"{word} {number}", made],
        "number": [str(number), str(number * 83)],
    }
    return rng.choice(forms[kind])


def state(template: str, relation: Relation, rng: random.Random) -> str:
    """Return a fact as it is embedded, which may be under a title that says nothing."""
    fact = SLOT.sub(lambda slot: invent(rng.choice(relation.kinds[slot[0]]), rng), template)
    title = rng.choice(("", "", "Note\n", f"Fact {rng.randrange(900)}\n", "Memory\n", f"n{rng.randrange(900)}\n"))
    return f"{title}{fact[0].upper()}{fact[1:]}."


@torch.no_grad()
def embed(model_name: str, texts: list[str]) -> torch.Tensor:
    tokenizer, model = AutoTokenizer.from_pretrained(model_name), AutoModel.from_pretrained(model_name).eval()
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    for start in range(0, len(order), 64):
        places = order[start : start + 64]
        batch = tokenizer([texts[i] for i in places], padding=True, return_tensors="pt")
        vectors[places] = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
    return torch.nn.functional.normalize(vectors)


def features(template: str, known: str, prefix: str) -> list[str]:
    """Return the words and pairs of words around the known slot, as roleFeatures in retrieval does."""
    words = [
        "@" if word == known else "#" if SLOT.fullmatch(word) else word.lower()
        for word in re.findall(r"'s|[\w-]+", template)
        if word.lower() not in ("the", "a", "an")
    ]
    at = words.index("@")
    sided = [f"{'<' if i < at else '>'}{word}" for i, word in enumerate(words) if i != at]
    return [prefix + feature for feature in sided + [f"{a} {b}" for a, b in pairwise(words)]]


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


def examples(relations: list[Relation]) -> Examples:
    rng, found = random.Random(1), Examples()
    numbers: dict[tuple[object, str], int] = {}
    asks: dict[str, set[int]] = {}
    for number, relation in enumerate(relations):
        side = {"S": "S", "O": "S" if relation.symmetric else "O"}
        for template in relation.lines["say"] * FILLS:
            # The facts that nothing asks for have nothing in common.
            kind = number if "O" in relation.lines else template
            slots = re.findall(r"\b[SO]\b", template)
            found.facts.append(state(template, relation, rng))
            for known in (slots[0], slots[-1]):
                found.fact_features.append(features(template, known, "f"))
                found.roles.append(numbers.setdefault((kind, side[known]), len(numbers)))
        for wanted, known in ("OS", "SO"):
            for phrase in relation.lines.get(wanted, []):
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
    hop_words, fact_words = (
        torch.nn.utils.rnn.pad_sequence(
            [torch.tensor([vocabulary.setdefault(f, len(vocabulary)) for f in row]) for row in rows], batch_first=True
        )
        for rows in (data.hop_features, data.fact_features)
    )
    fact_words, roles = fact_words.view(len(facts), 2, -1), torch.tensor(data.roles).view(-1, 2)
    answers = torch.tensor([[role in asked for role in range(max(data.roles) + 1)] for asked in data.asks])
    means = torch.stack([hops.mean(0), facts.mean(0), facts.mean(0)])
    matrices = (0.1 * torch.randn(3, RANK, hops.shape[1])).requires_grad_()
    words = torch.zeros(len(vocabulary), RANK, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.AdamW([matrices, bias], lr=0.03, weight_decay=DECAY)
    optimizer.add_param_group({"params": [words], "lr": 0.01})

    def noisy(vectors: torch.Tensor) -> torch.Tensor:
        return vectors + NOISE * vectors.std() * torch.randn_like(vectors)

    def some_words(ids: torch.Tensor) -> torch.Tensor:
        kept = ids * (torch.rand(ids.shape) > 2 * DROPPED * torch.rand(*ids.shape[:-1], 1))
        return torch.nn.functional.embedding_bag(kept.flatten(0, -2), words, mode="sum", padding_idx=0)

    for _ in range(STEPS):
        some = torch.randperm(len(facts))[:BATCH]
        asked = noisy(hops - means[0]) @ matrices[0].T + some_words(hop_words)
        said = (noisy(facts[some] - means[1]) @ matrices[1:].mT).transpose(0, 1).flatten(0, 1)
        said, role = said + some_words(fact_words[some]), roles[some].flatten()
        unit = torch.nn.functional.normalize(said)
        loss = balanced_loss(asked @ said.T + bias, answers[:, role])
        loss += balanced_loss(10 * (unit[::3] @ unit.T - 0.5), role[::3, None] == role)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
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
    parser.add_argument("--embedder", default="intfloat/e5-small-v2")
    parser.add_argument("--out", type=Path, default=Path("retrieval/follow_roles.bin"))
    args = parser.parse_args()
    data = examples(read_relations(Path(__file__).with_name("relations.txt")))
    hops = embed(args.embedder, [f"query: {hop}" for hop in data.hops])
    save(args.out, *train(data, hops, embed(args.embedder, [f"passage: {fact}" for fact in data.facts])))


if __name__ == "__main__":
    main()
