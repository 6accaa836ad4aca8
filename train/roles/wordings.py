"""Make facts and hops out of relations.txt and frames.txt."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
SLOT = re.compile(r"\b[SOX]\b")
VERB = re.compile(r"([SO]) ([a-z-]+s)((?: on| to| for| at| in| with| from| after| into| under)?) ([SO])")
SYLLABLES = "ka ri mo len tar vi sol an dre bel nu cor ith ma zen or pa lu wes fin gal ho ter ny"
WORDS = "Amber Basin Cedar Delta Falcon Granite Hawk Ivory Lark Maple Nova Orbit Pine Quill River Slate Tiger Willow"
THINGS = "orders search payments email login reports images events billing export"
LISTED = {
    "city": "Paris Tokyo Munich Dallas Lagos Milan Perth Delhi Oslo Lima Leeds Busan Quebec Seville Warsaw "
    "Boston Cairo Geneva Havana Kyiv Madrid Mumbai Naples Ottawa Prague Seoul Sydney Tunis Vienna York Zurich",
    "country": "France Japan Brazil Nigeria Sweden India Mexico Poland Egypt Canada Europe Asia",
    "language": "French Hindi Swahili Dutch Korean English",
    "pastime": "tennis jazz football chess opera rugby pottery",
    "faith": "Buddhism Islam Judaism Hinduism Lutheranism",
    "code": "Go Rust Python Java TypeScript Ruby",
    "tool": "Grafana Slack Jira Datadog Vim Kibana",
    "day": "Monday Wednesday Friday March July October",
    "first": (HERE / "../../internal/text/names/first_names.txt").read_text().title(),
    "last": "Smith Garcia Chen Okafor Schmidt Rossi Patel Kim Nowak Silva Haddad Larsen Dubois Tanaka Murphy Ivanov",
}


@dataclass
class Relation:
    """Ways to state one relation between S and O, and to ask for either."""

    kinds: dict[str, list[str]]
    symmetric: bool
    # single is set if an S has one O at a time.
    single: bool = False
    lines: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def read_lines(name: str) -> list[tuple[str, list[str]]]:
    """Return the label and the wordings of each line of a file."""
    lines = [line.partition(": ") for line in (HERE / name).read_text().splitlines() if line and line[0] != "#"]
    return [(label, rest.split(" | ")) for label, _, rest in lines]


FRAMES = dict(read_lines("frames.txt"))


def read_relations() -> list[Relation]:
    relations: list[Relation] = []
    for label, wordings in read_lines("relations.txt"):
        if " -> " in label:
            left, right = (side.split() for side in label.removesuffix(" both").split(" -> "))
            relations.append(Relation({"S": left, "O": right, "X": right}, label.endswith(" both")))
        elif label == "one":
            relations[-1].single = True
        else:
            relations[-1].lines[label] = wordings
    return relations


def verb_forms(does: str, preposition: str) -> dict[str, str]:
    do = re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub(r"ies$", "y", does))
    irregular = {"run": "run", "lead": "led", "feed": "fed", "hit": "hit", "build": "built", "oversee": "overseen"}
    done = irregular.get(do, re.sub(r"(?<![aeo])y$", "i", do).removesuffix("e") + "ed")
    return {"does": does + preposition, "do": do + preposition, "done": done + preposition}


def fill_frames(relation: Relation, rng: random.Random) -> None:
    """Add the wordings that the frames make of a relation's nouns and verbs."""
    lines = relation.lines
    for verb in filter(None, [VERB.fullmatch(wording) for wording in lines["say"]]):
        a, does, preposition, b = verb.groups()
        if does in ("is", "has", "was"):
            continue
        # "verb a" asks for the name that the wording opens with.
        for frames, label in {"say": "say", "change": "change", "more": "more", "a": a, "b": b}.items():
            for frame in FRAMES[f"verb {frames}"]:
                kind = rng.choice(relation.kinds.get(label, [""]))
                lines[label].append(frame.format(a=a, b=b, kind=kind, **verb_forms(does, preposition)))
    for label in ("say", "change", "O", "S"):
        lines[label] += [frame.format(noun=noun) for noun in lines["noun"] for frame in FRAMES[f"noun {label}"]]


def wordings_of(relation: Relation, count: int, rng: random.Random) -> list[tuple[str, str]]:
    """Return wordings of a relation, each with its label: say, change or more. Written ones come count times."""
    written = [(label, wording) for label in ("say", "change") for wording in relation.lines[label]]
    found = written * count
    if relation.lines["O"]:
        for wording in relation.lines["say"]:
            label = rng.choice(("say", "change", "change", "more"))
            found.append((label, rng.choice(FRAMES[f"any {label}"]).format(wording)))
        fill_frames(relation, rng)
    return found + [(label, wording) for label in ("say", "change", "more") for wording in relation.lines[label]]


def invent(kind: str, rng: random.Random) -> str:
    """Return a name for a thing of some kind."""
    if kind in LISTED:
        return rng.choice(LISTED[kind].split())
    made = "".join(rng.sample(SYLLABLES.split(), rng.choice((2, 3)))).capitalize()
    word, thing, number = rng.choice(WORDS.split()), rng.choice(THINGS.split()), rng.randrange(2, 99)
    first, last = invent("first", rng), invent("last", rng)
    forms = {
        "person": [f"{first} {made}", f"{first} {last}", f"{first} {last}", f"{made} {last}", first],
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


def state(template: str, relation: Relation, rng: random.Random) -> tuple[str, dict[str, str]]:
    """Return a fact as it is embedded, which may be under a title that says nothing, and the kind in each slot."""
    kinds: dict[str, str] = {}
    fact = SLOT.sub(lambda slot: invent(kinds.setdefault(slot[0], rng.choice(relation.kinds[slot[0]])), rng), template)
    title = rng.choice(("", "", "Note\n", f"Fact {rng.randrange(900)}\n", "Memory\n", f"n{rng.randrange(900)}\n"))
    return f"{title}{fact[0].upper()}{fact[1:]}.", kinds
