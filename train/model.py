"""A judge of the gate: a frozen DeBERTa-v3 entailment model with a trainable LoRA adapter.

The forward pass is written out because the one in transformers projects all 512 relative
positions for every batch, which on short pairs costs as much as the rest of the model.
"""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

# The first judge reads every pair, and the second those that the first does not find plainly new. They share a vocabulary.
FIRST_BASE = "cross-encoder/nli-deberta-v3-xsmall"
SECOND_BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LABELS = ["replaces", "known", "new"]
BASE_LABELS = ["contradiction", "entailment", "neutral"]
RANK = 16
LORA_SCALE = 2.0
DROPOUT = 0.08
SIDE_TOKENS_MAX = 126
LINEAR_LAYERS = [
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
# The layers of the first judge, counted from 0, after which an exit estimates the log-odds of "new".
EXITS = [0, 1, 2, 3, 5, 7, 9]
EXIT_WIDTH = 64
# A token's group tells which text of a pair it is in, and whether the other text has it too.
TOKEN_GROUPS = 4
HEAD = ["pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias"]


def encode(pairs: list[tuple[str, str]]) -> list[list[int]]:
    """Returns the tokens of each pair: [CLS] stored [SEP] incoming [SEP]."""
    tokenizer = Tokenizer.from_file(hf_hub_download(FIRST_BASE, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    first, separator = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    texts = [text for pair in pairs for text in pair]
    sides = [side.ids[:SIDE_TOKENS_MAX] for side in tokenizer.encode_batch(texts, add_special_tokens=False)]
    return [
        [first, *stored, separator, *incoming, separator]
        for stored, incoming in zip(sides[::2], sides[1::2], strict=True)
    ]


def by_key(scores: Tensor) -> Tensor:
    """Turns scores by token and distance, [..., n, 2n], into scores by token and token, [..., n, n].

    Entry (i, j) of the result is entry (i, n - 1 + j - i) of the input.
    """
    n = scores.shape[-2]
    shifted = scores.flatten(-2)[..., n - 1 : n - 1 + n * (2 * n - 1)]
    return shifted.unflatten(-1, (n, 2 * n - 1))[..., :n]


def groups_of(pair: list[int]) -> list[int]:
    """Returns the group of each token of an encoded pair, as in internal/models/exit.go."""
    middle = pair.index(pair[-1]) + 1
    stored, incoming = pair[:middle], pair[middle:]
    return [int(token in incoming) for token in stored] + [2 + int(token in stored) for token in incoming]


@dataclass
class Tokens:
    """A batch of encoded pairs, padded to one length."""

    ids: Tensor
    # For each pair and group, the weight of each token in the group's sum.
    group_weights: Tensor


class Judge(nn.Module):
    """Reads batches of pairs, and gives a logit for each of LABELS."""

    def __init__(self, base: str, device: torch.device, dtype: torch.dtype) -> None:
        super().__init__()
        self.config = json.loads(Path(hf_hub_download(base, "config.json")).read_text())
        weights = load_file(hf_hub_download(base, "model.safetensors"))
        self.device, self.dtype = device, dtype
        self.base = {name: tensor.to(device, dtype) for name, tensor in weights.items()}
        self.layers = [f"deberta.encoder.layer.{i}." for i in range(self.config["num_hidden_layers"])]
        adapter = {name: weights[name].float() for name in HEAD}
        for name in ("classifier.weight", "classifier.bias"):
            adapter[name] = adapter[name][[self.config["label2id"][label] for label in BASE_LABELS]]
        for name in (layer + linear for layer in self.layers for linear in LINEAR_LAYERS):
            outputs, inputs = weights[name + ".weight"].shape
            adapter[name + ".lora_A"] = (2 * torch.rand(RANK, inputs) - 1) / math.sqrt(inputs)
            adapter[name + ".lora_B"] = torch.zeros(outputs, RANK)
        self.has_exits = base == FIRST_BASE
        for layer in EXITS if self.has_exits else []:
            for part, inputs, outputs in (
                ("tokens", self.config["hidden_size"], EXIT_WIDTH),
                ("groups", TOKEN_GROUPS * EXIT_WIDTH, EXIT_WIDTH),
                ("output", EXIT_WIDTH, 1),
            ):
                adapter |= nn.Linear(inputs, outputs).state_dict(prefix=f"{self.layers[layer]}exit.{part}.")
        self.adapter = {name: nn.Parameter(tensor.to(device)) for name, tensor in adapter.items()}
        self.trained = nn.ParameterList(self.adapter.values())
        self.dropout_masks = functional.dropout(torch.ones(1 << 23, dtype=dtype, device=device), DROPOUT)

    def save(self, path: Path) -> None:
        """Writes the adapter as Gyrus reads it: float16, with the scale folded into B."""
        save_file(
            {name: (tensor.detach() * self.scale(name)).half().cpu() for name, tensor in self.adapter.items()}, path
        )

    def load(self, path: Path) -> None:
        """Reads what save wrote."""
        for name, tensor in load_file(path).items():
            self.adapter[name].data.copy_(tensor.float() / self.scale(name))

    @staticmethod
    def scale(name: str) -> float:
        return LORA_SCALE if name.endswith("lora_B") else 1.0

    def tokens(self, pairs: list[list[int]]) -> Tokens:
        n = max(map(len, pairs))
        ids = torch.tensor([pair + [0] * (n - len(pair)) for pair in pairs], device=self.device)
        groups = torch.tensor([groups_of(pair) + [-1] * (n - len(pair)) for pair in pairs], device=self.device)
        members = groups[:, None] == torch.arange(TOKEN_GROUPS, device=self.device)[:, None]
        return Tokens(ids, members / members.sum(-1, keepdim=True).clamp(min=1).sqrt())

    def forward(self, batch: Tokens, depth: int | None = None) -> tuple[Tensor, dict[str, Tensor]]:
        """Also returns the states at each exit. With a depth it stops after that many layers, and gives no true logits."""
        tokens, n = batch.ids, batch.ids.shape[1]
        padding = torch.zeros(tokens.shape, dtype=self.dtype, device=self.device).masked_fill(tokens == 0, -1e4)[
            :, None, None
        ]
        x = self.norm("deberta.embeddings.LayerNorm", self.base["deberta.embeddings.word_embeddings.weight"][tokens])
        distances = self.distances(n)
        states = {}
        for layer in self.layers[:depth]:
            attended = self.attend(layer + "attention.self.", x, distances, padding)
            if layer == self.layers[-1]:  # Only the first token is classified.
                x, attended = x[:, :1], attended[:, :1]
            x = self.norm(
                layer + "attention.output.LayerNorm",
                self.add(x, self.linear(layer + "attention.output.dense", attended)),
            )
            wide = functional.gelu(self.linear(layer + "intermediate.dense", x))
            x = self.norm(layer + "output.LayerNorm", self.add(x, self.linear(layer + "output.dense", wide)))
            if layer + "exit.output.bias" in self.adapter:
                states[layer + "exit."] = x
        pooler, pooler_bias, classifier, classifier_bias = (self.adapter[name] for name in HEAD)
        pooled = functional.gelu(functional.linear(x[:, 0].float(), pooler, pooler_bias))
        return functional.linear(pooled, classifier, classifier_bias), states

    def exits(self, batch: Tokens, states: dict[str, Tensor]) -> Tensor:
        """Returns the log-odds of "new" for each pair at each exit."""

        def dense(name: str, x: Tensor) -> Tensor:
            weight, bias = (self.adapter[name + part].to(x.dtype) for part in (".weight", ".bias"))
            return functional.linear(x, weight, bias)

        log_odds = []
        for name, x in states.items():
            sums = batch.group_weights @ functional.gelu(dense(name + "tokens", x)).float()
            log_odds.append(dense(name + "output", functional.gelu(dense(name + "groups", sums.flatten(1)))))
        return torch.cat(log_odds, 1)

    def add(self, x: Tensor, change: Tensor) -> Tensor:
        """Adds a layer's output, with dropout in training. Masks are cut from a stock, as drawing them is slow."""
        if not self.training:
            return x + change
        start = random.randrange(len(self.dropout_masks) - x.numel())
        return torch.addcmul(x, change, self.dropout_masks[start : start + x.numel()].view(x.shape))

    def distances(self, n: int) -> Tensor:
        """Returns the embeddings of the distances from -n to n. Far ones share buckets."""
        buckets, farthest = self.config["position_buckets"], self.config["max_position_embeddings"] - 1
        exact = buckets // 2
        distance = torch.arange(-n, n + 1, device=self.device)
        far = (
            torch.ceil(torch.log(distance.abs().clamp(min=exact) / exact) / math.log(farthest / exact) * (exact - 1))
            + exact
        )
        bucket = torch.where(distance.abs() <= exact, distance, far.long() * distance.sign())
        return self.norm(
            "deberta.encoder.LayerNorm", self.base["deberta.encoder.rel_embeddings.weight"][bucket + buckets]
        )

    def attend(self, name: str, x: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        def heads(projection: str, rows: Tensor) -> Tensor:
            projected = self.linear(name + projection, rows)
            return projected.unflatten(-1, (self.config["num_attention_heads"], -1)).transpose(-2, -3).contiguous()

        query, key, value = heads("query_proj", x), heads("key_proj", x), heads("value_proj", x)
        # Both terms use the distance from the key to the query.
        to_position = by_key(torch.einsum("bhnd,hpd->bhnp", query, heads("key_proj", distances[:-1].flip(0))))
        from_position = by_key(torch.einsum("bhnd,hpd->bhnp", key, heads("query_proj", distances[1:]))).mT
        scores = torch.add(
            padding, query @ key.mT + to_position + from_position, alpha=1 / math.sqrt(3 * query.shape[-1])
        )
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)

    def linear(self, name: str, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        down, up = (self.adapter[name + part].to(self.dtype) for part in (".lora_A", ".lora_B"))
        frozen = torch.addmm(self.base[name + ".bias"], rows, self.base[name + ".weight"].T)
        return frozen.addmm_(rows @ down.T, up.T, alpha=LORA_SCALE).unflatten(0, x.shape[:-1])

    def norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(
            x, x.shape[-1:], self.base[name + ".weight"], self.base[name + ".bias"], self.config["layer_norm_eps"]
        )


def open_judge(base: str) -> Judge:
    """Returns a judge with an untrained adapter, on the GPU if there is one. Every run draws the same random numbers."""
    random.seed(1)
    torch.manual_seed(1)
    gpu = torch.cuda.is_available()
    # bfloat16 is twice as fast where the processor has it, and far slower elsewhere.
    dtype = torch.bfloat16 if gpu or torch.cpu._is_avx512_bf16_supported() else torch.float32
    return Judge(base, torch.device("cuda" if gpu else "cpu"), dtype)
