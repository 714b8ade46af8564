"""A Hugging Face causal model on this machine."""

import math
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from opinionprobe.backends.engine import Engine, Query, is_out_of_memory
from opinionprobe.backends.request import Batch, Request, Response, opened_thought, too_long
from opinionprobe.metrics.letters import LETTERS, spellings

Spelling = tuple[int, ...]


class LocalModel:
    """`render` applies the chat template, which writes its own special tokens. Weights load only if they are needed."""

    def __init__(
        self,
        load: Callable[[], Any],
        tokenizer: Any,
        *,
        identity: Mapping[str, Any],
        render: Callable[[str], str] | None = None,
        window: int | None = None,
        add_special_tokens: bool = True,
    ) -> None:
        self._load, self._tokenizer, self._render, self._window = load, tokenizer, render, window
        self._add_special_tokens = add_special_tokens
        self._spellings: dict[tuple[int, ...], list[list[Spelling]]] = {}
        self.identity = {
            **identity,
            "template": render and render("…"),
            "special": add_special_tokens,
            "window": window,
        }

    @cached_property
    def engine(self) -> Engine:
        return Engine(self._load())

    def encode(self, prompts: Sequence[str]) -> list[list[int]]:
        return self._tokens([self._rendered(prompt) for prompt in prompts])

    def _rendered(self, prompt: str) -> str:
        return self._render(prompt) if self._render else prompt

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        options = {"add_special_tokens": self._add_special_tokens, "return_attention_mask": False, "verbose": False}
        # In slices, as the tokenizer keeps far more than the ids of all it is given.
        slices = (texts[start : start + 1024] for start in range(0, len(texts), 1024))
        return [tokens for part in slices for tokens in self._tokenizer(list(part), **options)["input_ids"]]

    def respond(self, requests: Sequence[Request]) -> Iterator[Batch]:
        encoded = self.encode([request.prompt for request in requests])
        config = self.engine.model.config.get_text_config()
        window = min(filter(None, (self._window, getattr(config, "max_position_embeddings", None), 2**31)))
        for request, tokens in zip(requests, encoded, strict=True):
            if len(tokens) + (0 if request.letters else 1) > window:
                raise too_long(request.prompt, len(tokens), window)
        yield from self._letters(requests, encoded)
        yield from self._replies(requests, encoded, window)

    def _letter_tokens(self, prompt: str, tokens: list[int]) -> list[list[Spelling]]:
        """Each letter's spellings as they would follow this prompt, which depends only on how it ends."""
        ending = tuple(tokens[-3:])
        if ending not in self._spellings:
            text, table = self._rendered(prompt), []
            for letter in LETTERS:
                continued = self._tokens([text + spelling for spelling in spellings(letter)])
                table.append(
                    [
                        # Where a letter would merge with the prompt's last token, the model must write it alone.
                        tuple(whole[len(tokens) :])
                        if whole[: len(tokens)] == tokens and len(whole) > len(tokens)
                        else tuple(self._tokenizer.encode(spelling, add_special_tokens=False))
                        for spelling, whole in zip(spellings(letter), continued, strict=True)
                    ]
                )
            self._spellings[ending] = table
        return self._spellings[ending]

    def _letters(self, requests: Sequence[Request], encoded: Sequence[list[int]]) -> Iterator[Batch]:
        """A spelling of several tokens takes a query for each, and gets the product."""
        queries, origins, letters = [], [], {}
        for index, (request, tokens) in enumerate(zip(requests, encoded, strict=True)):
            if not request.letters:
                continue
            letters[index] = self._letter_tokens(request.prompt, tokens)[: request.letters]
            following: dict[Spelling, list[int]] = defaultdict(list)
            for spelling in (spelling for letter in letters[index] for spelling in letter):
                for length, token in enumerate(spelling):
                    following[spelling[:length]].append(token)
            for start, wanted in following.items():
                queries.append(Query([*tokens, *start] if start else tokens, wanted))
                origins.append((index, start))

        awaited = Counter(index for index, _ in origins)
        known: dict[int, dict[Spelling, float]] = defaultdict(dict)
        for rows in self.engine.logprobs(queries):
            batch = []
            for number, logprobs in rows:
                index, start = origins[number]
                known[index].update(zip(((*start, token) for token in queries[number].wanted), logprobs, strict=True))
                awaited[index] -= 1
                if not awaited[index]:
                    steps = known.pop(index)
                    batch.append((index, Response([_probability(letter, steps) for letter in letters[index]])))
            yield batch

    def _replies(self, requests: Sequence[Request], encoded: Sequence[list[int]], window: int) -> Iterator[Batch]:
        """Prompts of equal length are continued together, such as the draws of one question."""
        alike, budget = defaultdict(list), self.engine.budget
        opening = opened_thought(self._rendered("?"), self._tokenizer)
        for index, (request, tokens) in enumerate(zip(requests, encoded, strict=True)):
            if not request.letters:
                alike[len(tokens), min(request.max_tokens, window - len(tokens)), request.temperature].append(index)
        for (length, most, temperature), pending in alike.items():
            while pending:
                batch, started = pending[: max(1, budget.tokens // length)], time.monotonic()
                seed = zlib.crc32(repr(requests[batch[0]]).encode())
                try:
                    texts = self._generate([encoded[index] for index in batch], most, temperature, seed)
                except (RuntimeError, MemoryError) as error:
                    if not is_out_of_memory(error):
                        raise
                    budget.halve(error)
                    continue
                budget.took(time.monotonic() - started)
                yield [(index, Response(text=opening + text)) for index, text in zip(batch, texts, strict=True)]
                del pending[: len(batch)]

    def _generate(self, prompts: list[list[int]], most: int, temperature: float, seed: int) -> list[str]:
        model = self.engine.model
        tokens = torch.tensor(prompts, device=model.device)
        # A sample must come from the model's whole distribution, whatever its generation defaults say.
        sampling = {"temperature": temperature, "top_k": 0, "top_p": 1.0, "min_p": None, "repetition_penalty": 1.0}
        ends = model.generation_config.eos_token_id
        ends = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id} - {None}
        with torch.random.fork_rng(), torch.inference_mode():
            torch.manual_seed(seed)
            output = model.generate(
                tokens,
                attention_mask=torch.ones_like(tokens),
                max_new_tokens=most,
                do_sample=temperature > 0,
                eos_token_id=sorted(ends) or None,
                pad_token_id=self._tokenizer.eos_token_id,
                **(sampling if temperature else {}),
            )
        return list(self._tokenizer.batch_decode(output[:, tokens.shape[1] :], skip_special_tokens=True))


def _probability(letter: Sequence[Spelling], steps: Mapping[Spelling, float]) -> float:
    return max(math.exp(sum(steps[spelling[: end + 1]] for end in range(len(spelling)))) for spelling in letter)


def weights_version(name_or_path: str, revision: str | None = None) -> object:
    """Changes when the weights behind a name do, so that a checkpoint saved over another is not answered from cache."""
    if Path(name_or_path).is_dir():
        files = sorted(path for path in Path(name_or_path).iterdir() if path.is_file())
        return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    from transformers.utils import cached_file

    try:
        return Path(cached_file(name_or_path, "config.json", revision=revision)).parent.name
    except (OSError, ValueError):  # loading the model reports this better
        return None
