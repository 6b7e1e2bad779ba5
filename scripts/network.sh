#!/usr/bin/env bash
# network.sh SCRIPT ARGUMENT...: runs a script of translate/train/network, first installing PyTorch in the cache.
source "$(dirname "$0")/lib.sh"

conda_install training python python=3.12 pip pytorch-cpu=2.10 onnx safetensors huggingface_hub tqdm
python=$cache/training/bin/python
"$python" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore onnxruntime==1.24.4 >&2
exec "$python" "translate/train/network/$1" "${@:2}"
