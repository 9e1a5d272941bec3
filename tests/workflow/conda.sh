#!/usr/bin/env bash
# Run a miniature demo with `--sdm conda`. It needs conda itself, a network and 7 GB of disk.
#
#   PATH="$PWD/.venv/bin:$PATH" tests/workflow/conda.sh [FOLDER]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=${1:-$(mktemp -d)}
mkdir -p "$folder"
cd "$folder"
cp "$here/miniature.yaml" config.yaml

timeout 3600 whodunk run results/predictions.csv --sdm conda 2>&1 | tee run.log
grep -q "Activating conda environment" run.log
test -s results/predictions.csv
# A job would fall back on the launcher's packages, and so hide a gap in the environment.
.snakemake/conda/*/bin/python -I -c "import av, cv2, h5py, pandas, timm, torch, transformers"
test -x .snakemake/conda/*/bin/ffmpeg
echo "The predictions were made in the environment of envs/whodunk.yaml."
