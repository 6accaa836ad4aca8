"""Writes judge.json: what transformers gives for each judge, with its adapter merged.

Needs torch and transformers. Run it whenever an adapter changes.
"""

import hashlib
import json
import math
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn.functional import gelu, linear
from transformers import AutoModelForSequenceClassification

BASE = "cross-encoder/nli-deberta-v3-xsmall"
SECOND_BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SIDE_TOKENS = 126
FOLDER = Path(__file__).parent

STEPS = " ".join(f"Step {i} copies table t{i} to the replica and checks its row count." for i in range(1, 14))
PAIRS: list[tuple[str, str]] = [
    ("Backups run every night at two.", "Backups run nightly."),
    ("The cache is enabled in production.", "The cache is disabled in production."),
    ("Priya reviews the billing code.", "Priya has worked here for ten years, mostly on payments."),
    ("CI | Timeout is 20 minutes.", "CI | Bumped the timeout to 45 min."),
    ("Staging | The database listens on port 6432.", "Staging database | It uses port 6432."),
    ("Style | Use `ruff format`, not black.", "Tests | Run `pytest -q tests/unit` before each commit."),
    ("Büro | Zoë's café in São Paulo opens at 7:30.", "Büro | Zoë's café in São Paulo opens at 9:00."),
    ("Deploys | The service runs in Frankfurt.", ""),
    (STEPS, "Step 2 copies table t2 to the replica."),
    ("The migration runs on Friday. " + STEPS, "The migration runs on Monday. " + STEPS),
]
TEXTS: list[str] = [
    "",
    " \n ",
    "ERR_4012 in /srv/app/main.go:17 (see https://example.com/a?b=1&c=2#d)",
    "  two  spaces,   three, a\ttab\nand\n\nblank lines \r\n  indented ",
    "It's Bob 's, isn't it? We'll see; 'tis 'quoted' and I'M LOUD",
    'func main() {\n\tfmt.Println("hi")\n}',
    "$1,200.50 or 3.5% of 10GiB, v2.14.0-rc1 -> v3 → v4, 1000000000",
    "Größe, naïve, İstanbul, Привет, мир, 한국어, ありがとう, مرحبا, 部署前必须备份数据库",
    "thumbs 👍🏽 up — “curly” quotes… and a no-break\u00a0space",
    "\ufb01le \uff21\uff22 ½ x² ™ cafe\u0301 zero\u200bwidth \ufeffmark bell\x07 nul\x00 soft\u00adhyphen a\u2581b",
    "unknown \U00013000\U00013001 signs\U00013002",
]


def load_judge(base: str, adapter: dict[str, torch.Tensor]) -> torch.nn.Module:
    """Returns a base model with an adapter merged into it."""
    model: torch.nn.Module = AutoModelForSequenceClassification.from_pretrained(base, dtype=torch.float32)
    weights = model.state_dict()
    for name in adapter.keys() & weights.keys():
        weights[name].copy_(adapter[name])
    for layer in (name.removesuffix(".lora_A") for name in adapter if name.endswith(".lora_A")):
        weights[layer + ".weight"] += adapter[layer + ".lora_B"] @ adapter[layer + ".lora_A"]
    return model.eval()


def exit_log_odds(adapter: dict[str, torch.Tensor], name: str, states: torch.Tensor, groups: torch.Tensor) -> float:
    def dense(part: str, x: torch.Tensor) -> torch.Tensor:
        return linear(x, adapter[f"{name}.{part}.weight"], adapter[f"{name}.{part}.bias"])

    tokens = gelu(dense("tokens", states))
    members = [tokens[groups == group] for group in range(4)]
    sums = torch.cat([rows.sum(0) / math.sqrt(max(len(rows), 1)) for rows in members])
    return float(dense("output", gelu(dense("groups", sums))))


def read(
    model: torch.nn.Module, adapter: dict[str, torch.Tensor], tokens: list[int]
) -> tuple[list[float], list[float]]:
    """Returns a pair's logits after the last layer, and its log-odds at each exit."""
    with torch.no_grad():
        output = model(torch.tensor([tokens]), output_hidden_states=True)
    middle = tokens.index(tokens[-1]) + 1
    stored, incoming = tokens[:middle], tokens[middle:]
    groups = torch.tensor([int(token in incoming) for token in stored] + [2 + (token in stored) for token in incoming])
    states = {f"deberta.encoder.layer.{layer}.exit": x[0] for layer, x in enumerate(output.hidden_states[1:])}
    exits = [exit_log_odds(adapter, name, x, groups) for name, x in states.items() if name + ".output.bias" in adapter]
    return output.logits[0].tolist(), exits


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    first, separator = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")

    def ids(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    def judge(base: str, file: str) -> dict[str, object]:
        path = FOLDER.parent / file
        adapter = {name: tensor.float() for name, tensor in load_file(path).items()}
        model = load_judge(base, adapter)
        encoded = [[first, *ids(a)[:SIDE_TOKENS], separator, *ids(b)[:SIDE_TOKENS], separator] for a, b in PAIRS]
        outputs = [read(model, adapter, tokens) for tokens in encoded]
        return {
            "File": file,
            "Digest": hashlib.sha256(path.read_bytes()).hexdigest(),
            "Logits": [[round(logit, 4) for logit in logits] for logits, _ in outputs],
            "Exits": [[round(log_odds, 4) for log_odds in exits] for _, exits in outputs],
        }

    reference = {
        "Texts": [{"Text": text, "IDs": ids(text)} for text in TEXTS],
        "Pairs": PAIRS,
        "Judges": [judge(BASE, "judge.safetensors"), judge(SECOND_BASE, "second_judge.safetensors")],
    }
    (FOLDER / "judge.json").write_text(json.dumps(reference, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
