#!/usr/bin/env bash
# Make ~/romnav match what Ray has just uploaded, and build the environment $1 in it. Results and locks stay.
set -euo pipefail
mkdir -p ~/romnav
cd ~/romnav-upload
rsync --archive --checksum --exclude dvc.lock . ~/romnav
for folder in romnav configs pipelines; do
  rsync --archive --delete --exclude dvc.lock "$folder" ~/romnav
  # Ray's upload never deletes, so the next must find this empty. Workers then get no code, but that which each job brings.
  find "$folder" -mindepth 1 -delete
done
cd ~/romnav
make "$1/.installed"
ln -sfn "$1" venv
