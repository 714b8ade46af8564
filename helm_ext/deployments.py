"""A user's model deployment, reached in the best way that its client allows."""

import inspect
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from helm.benchmark.adaptation.adapter_spec import AdapterSpec
from helm.benchmark.model_deployment_registry import get_model_deployment
from helm.common.cache import BlackHoleCacheConfig
from helm.common.credentials_utils import provide_api_key
from helm.common.local_context import LocalContext
from helm.common.object_spec import get_class_by_name
from helm.common.request import Request as HelmRequest

from opinionprobe.backends.cache import respond_cached
from opinionprobe.backends.request import (
    NO_OPTIONS,
    REMOTE_CHAT,
    Backend,
    Batch,
    ModelOptions,
    ModelStyle,
    Request,
    Response,
)
from opinionprobe.backends.server import ServerModel, without_secrets
from opinionprobe.backends.server_requests import reply_room
from opinionprobe.backends.threads import respond_in_threads
from opinionprobe.errors import ModelError
from opinionprobe.helm_ext import internals
from opinionprobe.helm_ext.cache import cache_of

_OPENAI_CLIENTS = {"OpenAIClient", "OpenAIResponseClient"}
_TOKENIZER_ARGUMENTS = {"tokenizer", "tokenizer_name"}  # older versions require them, and we use neither


class Deployment:
    def __init__(self, spec: AdapterSpec, context: Any, *, threads: int, options: ModelOptions = NO_OPTIONS) -> None:
        self._spec, self._context, self.threads, self.options = spec, context, threads, options
        self._config = get_model_deployment(spec.model_deployment)
        # Behind HELM's proxy (--server-url) there is no client to look at, only replies.
        self._class_name = self._config.client_spec.class_name if isinstance(context, LocalContext) else ""

    @cached_property
    def _kinds(self) -> set[str]:
        """The client's classes by name, since importing one needs its provider's SDK."""
        try:
            return (
                {kind.__name__ for kind in get_class_by_name(self._class_name).__mro__} if self._class_name else set()
            )
        except ImportError:  # HELM names the missing extra when it builds the client
            return set()

    @cached_property
    def _client(self) -> Any:
        if self._class_name == "helm.clients.vllm_client.VLLMClient":
            return self._vllm_completions_client()
        return internals.client_of(self._context, self._config.name)

    def _vllm_completions_client(self) -> Any:
        """HELM 0.5.16 cannot build its own: it passes the tokenizer on to the OpenAI SDK, which refuses it."""
        from helm.clients.openai_client import OpenAILegacyCompletionsClient

        credentials, host = self._context.client.credentials, self._config.host_organization
        arguments = {"base_url": credentials.get(f"{host}BaseUrl", None), **self._config.client_spec.args}
        if not arguments["base_url"]:
            raise ModelError(f"{self._config.name} has no address. Give base_url in its client_spec's args.")
        arguments["openai_model_name"] = arguments.pop("vllm_model_name", None)
        arguments.setdefault("api_key", provide_api_key(credentials, host, self._config.name) or "EMPTY")
        tokenizer = dict.fromkeys(
            inspect.signature(OpenAILegacyCompletionsClient).parameters.keys() & _TOKENIZER_ARGUMENTS
        )
        return OpenAILegacyCompletionsClient(cache_config=BlackHoleCacheConfig(), **tokenizer, **arguments)

    @cached_property
    def style(self) -> ModelStyle:
        if self._is_local:
            return self._local[1]
        if "OpenAILegacyCompletionsClient" in self._kinds:
            return ModelStyle.of_template(None)
        return REMOTE_CHAT if self._kinds & _OPENAI_CLIENTS else ModelStyle(chat=None, may_think=True)

    def helm_request(self, request: Request, *, completions: int = 1) -> HelmRequest:
        return HelmRequest(
            model_deployment=self._config.name,
            model=self._spec.model,
            prompt=request.prompt,
            temperature=request.temperature,
            num_completions=completions,
            max_tokens=request.max_tokens,
            random=str(request.draw) if request.temperature else None,
        )

    def check_can_answer(self, requests: Sequence[Request]) -> None:
        if any(request.letters for request in requests) and not (self._is_local or self._kinds & _OPENAI_CLIENTS):
            raise ModelError(
                f"{self._config.name} gives no probabilities through {self._class_name or 'the HELM proxy'}. "
                "Add elicit=sample or elicit=verbalized to the run entry."
            )

    def respond(self, requests: Sequence[Request]) -> list[Response]:
        self.check_can_answer(requests)
        if self._is_local:
            return respond_cached(self._local[0], requests, cache_of(self._context))
        if self._kinds & _OPENAI_CLIENTS:
            return respond_cached(self._server(), requests, cache_of(self._context))
        return respond_cached(_StockClient(self), requests, None)  # HELM's clients cache for themselves

    def prompt_tokens(self, prompts: Sequence[str]) -> list[int] | None:
        """With the chat template, if the model is a local one."""
        return list(map(len, self._local[0].encode(prompts))) if self._is_local else None

    @property
    def _is_local(self) -> bool:
        return bool(self._kinds & {"HuggingFaceClient", "HuggingFacePipelineClient"})

    @cached_property
    def _local(self) -> tuple[Any, ModelStyle]:
        from opinionprobe.helm_ext import hugging_face  # imports torch

        name, window = self._spec.model, self._config.max_sequence_length
        if "HuggingFaceClient" in self._kinds:
            return hugging_face.from_client(self._client, name, window, self.options)
        return hugging_face.from_pipeline_arguments(self._config.client_spec.args, name, window, self.options)

    def _server(self) -> Backend:
        from helm.clients import openai_client

        client, request = self._client, self.helm_request(Request(""))
        plain = (openai_client.OpenAIClient.make_request, openai_client.OpenAILegacyCompletionsClient.make_request)
        special = (
            type(client).make_request not in plain
            or getattr(client, "output_processor", None)
            or getattr(client, "reasoning_effort", None)
            or request.model_engine.startswith(("o1", "o3", "o4", "gpt-5"))
        )
        return ServerModel(
            client.client,
            internals.served_name(client, request),
            chat=bool(self.style.chat),
            threads=self.threads,
            top_logprobs=self._spec.num_outputs,
            window=self._config.max_sequence_length,
            reply=self.stock_reply if special else None,
            variant=self._config.name,
        )

    def reply_room(self, request: Request) -> int:
        return request.max_tokens if self._is_local else reply_room(request, self._config.max_sequence_length)

    def stock_reply(self, request: Request) -> Response:
        request = request._replace(max_tokens=self.reply_room(request))
        try:
            result = self._context.make_request(self.helm_request(request))
        except Exception as error:  # each client raises its provider's own
            raise self._failure(error) from None
        if not result.success and not (result.error_flags and result.error_flags.is_fatal is False):
            raise self._failure(result.error)
        return Response(text=result.completions[0].text if result.success and result.completions else "")

    def _failure(self, cause: object) -> ModelError:
        credentials = self._context.client.credentials if self._class_name else {}
        secrets = [*credentials.values(), *credentials.get("deployments", {}).values()]
        return ModelError(without_secrets(f"{self._config.name} failed: {cause}", secrets))


class _StockClient:
    """Replies through any HELM client."""

    def __init__(self, deployment: Deployment) -> None:
        self.identity: dict[str, Any] = {}
        self._deployment = deployment

    def respond(self, requests: Sequence[Request]) -> Iterator[Batch]:
        return respond_in_threads(self._deployment.stock_reply, requests, self._deployment.threads)
