# The demo's model in float32. Its own dtype is bfloat16, which most processors only emulate.
model_deployments:
  - name: huggingface/smollm2-135m-instruct-float32
    model_name: HuggingFaceTB/SmolLM2-135M-Instruct
    tokenizer_name: huggingface/HuggingFaceTB/SmolLM2-135M-Instruct
    max_sequence_length: 8192
    client_spec:
      class_name: helm.clients.huggingface_client.HuggingFaceClient
      args:
        pretrained_model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
        torch_dtype: torch.float32
