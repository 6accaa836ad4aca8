"""Train the map by which a hop of a question, such as "the boss of", finds a fact that words it otherwise.

The embedder takes "the boss of Ana" to be as close to "Ana manages Omar" as to "Ana reports to
Lena". This learns, from relations.txt, a score for a hop's vector and a fact's vector: one for
when the known name comes first in the fact, and one for when it comes later.
"""

import argparse
import random
import re
from dataclasses import dataclass, field
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

RANK, FILLS, STEPS = 48, 4, 400
NOISE, DECAY = 0.5, 0.05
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


def examples(relations: list[Relation]) -> tuple[list[str], list[str], torch.Tensor]:
    """Return hops, facts, and whether each fact answers each hop from its first name and from its later one."""
    rng = random.Random(1)
    facts = [
        (number, template) for number, r in enumerate(relations) for template in r.lines["say"] for _ in range(FILLS)
    ]
    relation_of = torch.tensor([number for number, _ in facts])
    s_first = torch.tensor([re.findall(r"\b[SO]\b", template)[0] == "S" for _, template in facts])
    answers: dict[str, torch.Tensor] = {}
    for number, relation in enumerate(relations):
        for wanted in "OS":
            known_first = s_first == (wanted == "O")
            fits = (torch.stack([known_first, ~known_first]) | relation.symmetric) & (relation_of == number)
            for phrase in relation.lines.get(wanted, []):
                hop = " ".join(SLOT.sub("", phrase).split())
                answers[hop] = answers.get(hop, fits) | fits
    return (
        list(answers),
        [state(template, relations[number], rng) for number, template in facts],
        torch.stack(list(answers.values())),
    )


def train(hops: torch.Tensor, facts: torch.Tensor, answers: torch.Tensor) -> list[torch.Tensor]:
    """Return the mean hop, the mean fact, and the matrices for a hop, a first name and a later name."""
    torch.manual_seed(1)
    means = [hops.mean(0), facts.mean(0)]
    hops, facts = hops - means[0], facts - means[1]
    matrices = (0.1 * torch.randn(3, RANK, hops.shape[1])).requires_grad_()
    bias = torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.AdamW([matrices, bias], lr=0.03, weight_decay=DECAY)
    for _ in range(STEPS):
        some = torch.randperm(len(facts))[:512]
        # The noise stands for wordings that the data lacks.
        asked = (hops + NOISE * hops.std() * torch.randn_like(hops)) @ matrices[0].T
        said = (facts[some] + NOISE * facts.std() * torch.randn_like(facts[some])) @ matrices[1:].mT
        scores, right = torch.einsum("hr,pfr->hpf", asked, said) + bias, answers[:, :, some]
        loss = (
            torch.nn.functional.softplus(-scores[right]).mean()
            + 2 * torch.nn.functional.softplus(scores[~right]).mean()
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return [*means, *matrices.detach()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedder", default="intfloat/e5-small-v2")
    parser.add_argument("--out", type=Path, default=Path("retrieval/follow_roles.bin"))
    args = parser.parse_args()
    hops, facts, answers = examples(read_relations(Path(__file__).with_name("relations.txt")))
    vectors = embed(args.embedder, [f"query: {hop}" for hop in hops] + [f"passage: {fact}" for fact in facts])
    parts = train(vectors[: len(hops)], vectors[len(hops) :], answers)
    args.out.write_bytes(torch.cat([part.flatten() for part in parts]).numpy().astype("<f4").tobytes())


if __name__ == "__main__":
    main()
