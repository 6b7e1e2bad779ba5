# Training the built-in model; docs/model.md explains each setting.

DATA ?=
OWN ?=
# A Python that has PyTorch for CUDA.
GPU_PYTHON ?=
MINUTES ?= $(if $(GPU_PYTHON),15,120)
# scratch, or a folder of exported weights such as translate/pointer/weights.
FROM ?= scratch
RUN ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/askproxy/run
MODEL ?= $(RUN)/model

WEIGHTS = translate/pointer/weights
SHARDS = $$(($(MINUTES) * $(if $(GPU_PYTHON),96,1) + 1))
NETWORK = scripts/network.sh
CORPUS = go run ./translate/train/corpus $(1) --data '$(DATA)' $(if $(OWN),--own '$(OWN)')

.PHONY: train judge parity

train: server libs ## Train a model in RUN from DATA; run it again to resume
	$(if $(DATA),,$(error set DATA to the folder of data sets that docs/model.md describes))
	$(SAY) 'Building the corpus in $(RUN)/corpus, unless it is there'
	@test -e '$(RUN)/corpus/complete' || { $(call CORPUS,build) --out '$(RUN)/corpus' --shards $(SHARDS) && touch '$(RUN)/corpus/complete'; }
	$(SAY) 'Training for $(MINUTES) minutes in all'
	@GPU_PYTHON='$(GPU_PYTHON)' $(NETWORK) train.py '$(RUN)/corpus' '$(RUN)/checkpoint.pt' --minutes $(MINUTES) $(if $(filter-out scratch,$(FROM)),--start '$(FROM)' --rate 0.5)
	$(SAY) 'Exporting to $(MODEL)'
	@GPU_PYTHON= $(NETWORK) export.py '$(RUN)/checkpoint.pt' '$(MODEL)'
	@test '$(MODEL)' -ef $(WEIGHTS) || cp $(WEIGHTS)/*.json '$(MODEL)'
	$(SAY) 'Calibrating confidence on held-out databases'
	@$(call CORPUS,calibrate) --model '$(MODEL)'
	$(SAY) 'Done. Try it with: askproxy --model $(MODEL)'

judge: libs ## Train the built-in judge of large schemas' tables again, after a change to narrowing
	$(SAY) 'Writing shortlists to $(RUN)/shortlists'
	@go run ./translate/train/corpus shortlists --out '$(RUN)/shortlists'
	$(SAY) 'Training the judge'
	@GPU_PYTHON= $(NETWORK) judge.py '$(RUN)/shortlists' $(WEIGHTS)

parity: libs ## Store PyTorch's scores for the built-in weights, after replacing them
	@mkdir -p bin
	@go test ./translate/pointer -run TestScoresMatchPyTorch -examples '$(CURDIR)/bin/examples.json'
	@$(NETWORK) parity.py $(WEIGHTS) bin/examples.json >translate/pointer/testdata/scores.jsonl
