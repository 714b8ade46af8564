"""`--model opinionprobe-hf`: the stock `hf` model and its arguments, with our engine on our tasks."""

from typing import Any

from lm_eval.models.huggingface import HFLM

from opinionprobe.backends.local import LocalModel, weights_version
from opinionprobe.backends.request import Backend, ModelOptions
from opinionprobe.errors import ModelError
from opinionprobe.lm_eval_tasks.own_requests import Responder
from opinionprobe.lm_eval_tasks.stock_requests import renderer


class PackedModel(Responder, HFLM):
    def own_backend(self, chat: bool, options: ModelOptions) -> Backend:
        system = options.system
        if self.backend != "causal":
            raise ModelError("opinionprobe-hf takes causal models only. Use --model hf.")
        model: Any = self.model
        path = model.config.name_or_path
        return LocalModel(
            lambda: model,
            self.tokenizer,
            identity={
                "model": [path, weights_version(path, self.revision), self.peft, self.delta],
                "dtype": model.dtype,
            },
            render=renderer(self.apply_chat_template if chat else None, system),
            window=self.max_length,
            add_special_tokens=not chat and self.add_bos_token is not False,
        )
