PYTHON ?= python3
BIN := .venv/bin
MODEL := HuggingFaceTB/SmolLM2-135M-Instruct
OUT := demo_output
BENCHMARKS := local_speed local_architectures helm_overhead scoring_speed server_throughput report_size survey_build \
	finding_rates world_findings world_scale many_options judge_accuracy

.PHONY: demo test lint bench check-installs

.venv/.installed: pyproject.toml setup.py src/_opinionprobe_lm_eval_hook.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: .venv/.installed
	$(BIN)/helm-run --conf run_specs/opinions_qa_demo.conf --suite demo -m 18 --models-to-run huggingface/$(MODEL) \
		--local-path $(OUT)/prod_env --output-path $(OUT)/helm
	$(BIN)/lm_eval --model hf --model_args pretrained=$(MODEL),dtype=float32 --device cpu --batch_size 8 \
		--apply_chat_template --tasks worldview_paired --metadata '{"items": "worldview_sample", "reply_tokens": 48}' \
		--use_cache $(OUT)/lm_eval_cache --log_samples --output_path $(OUT)/lm_eval > $(OUT)/lm_eval_table.txt
	$(BIN)/opinionprobe score $(OUT)/lm_eval $(OUT)/helm
	$(BIN)/opinionprobe report $(OUT)/helm $(OUT)/lm_eval --out $(OUT)/report.html

lint: .venv/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile --no-loadscope-reorder

bench: .venv/.installed
	for name in $(BENCHMARKS); do \
		$(BIN)/python benchmarks/$$name.py || exit; \
	done

check-installs:
	PYTHON=$(PYTHON) scripts/check_installs.sh
