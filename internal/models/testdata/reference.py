"""Writes reference.json: what Hugging Face's own libraries give for a few inputs.

Needs torch and sentence-transformers. Run it from this folder.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer

DEFAULT = "intfloat/e5-small-v2"
# Each embedder with its query and passage prefixes.
EMBEDDERS: dict[str, tuple[str, str]] = {
    DEFAULT: ("query: ", "passage: "),
    "sentence-transformers/all-MiniLM-L6-v2": ("", ""),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": ("", ""),
}
# Only its tokens are compared, for a byte-level BPE.
ROBERTA = "FacebookAI/roberta-base"

QUERY = "Which port does the staging database listen on?"
PASSAGES: list[str] = [
    "The staging database listens on port 6432, behind PgBouncer.",
    "Zoë's café in São Paulo opens at 7:30.",
    "部署前必须备份数据库",
    "Restart the worker after changing the queue's settings, or it keeps the old limits. " * 5,
]
AWKWARD: list[str] = [
    "",
    "ERR_4012 in /srv/app/main.go:17 (see https://example.com/a?b=1&c=2#d)",
    "two  spaces,   three, a\ttab\nand\n\nblank lines \r\n  indented",
    "It's Bob 's, isn't it? We'll see; 'tis 'quoted' and I'M LOUD",
    "func main() {\n\tfmt.Println(\"hi\")\n}",
    "$1,200.50 or 3.5% of 10GiB, v2.14.0-rc1",
    "Größe, naïve, İstanbul, Привет, мир, 한국어, ありがとう, مرحبا",
    "thumbs 👍🏽 up — “curly” quotes… and a no-break\u00a0space",
]


def rounded(values: torch.Tensor) -> list[float]:
    return [round(float(value), 4) for value in values]


def token_ids(model: str) -> list[list[int]]:
    tokenizer = AutoTokenizer.from_pretrained(model).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return [tokenizer.encode(text, add_special_tokens=False).ids for text in PASSAGES + AWKWARD]


@torch.no_grad()
def load(model: str) -> SentenceTransformer:
    """Return an embedder, and the default one with its search adapter."""
    embedder = SentenceTransformer(model)
    adapter = load_file("../search.safetensors") if model == DEFAULT else {}
    for name, weights in embedder[0].auto_model.named_parameters():
        layer = name.removesuffix(".weight")
        if layer + ".lora_A" in adapter:
            weights.add_(adapter[layer + ".lora_B"].float() @ adapter[layer + ".lora_A"].float())
    return embedder


def embed(model: str) -> dict[str, object]:
    query_prefix, passage_prefix = EMBEDDERS[model]
    texts = [query_prefix + QUERY] + [passage_prefix + text for text in PASSAGES]
    vectors = load(model).encode(texts, normalize_embeddings=True, convert_to_tensor=True)
    return {"IDs": token_ids(model), "Vectors": [rounded(vector) for vector in vectors]}


def main() -> None:
    models = {model: embed(model) for model in EMBEDDERS}
    models[ROBERTA] = {"IDs": token_ids(ROBERTA)}
    reference = {"Query": QUERY, "Passages": PASSAGES, "Awkward": AWKWARD, "Models": models}
    Path("reference.json").write_text(json.dumps(reference, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
