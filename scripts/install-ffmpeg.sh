#!/bin/sh
# Make sure that there is an ffmpeg: conda-forge's inside the environment $1, or else the system's.
set -eu
command -v ffmpeg >/dev/null && exit 0

for conda in micromamba mamba conda; do
    if command -v $conda >/dev/null &&
        $conda create --yes --quiet --prefix "$1/ffmpeg" --override-channels -c conda-forge ffmpeg; then
        ln -sf "$1/ffmpeg/bin/ffmpeg" "$1/ffmpeg/bin/ffprobe" "$1/bin/"
        exit 0
    fi
done
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && apt-get install -y -qq --no-install-recommends ffmpeg && exit 0
fi
echo "ffmpeg is missing. Run 'sudo apt-get install ffmpeg' or 'brew install ffmpeg', then make again." >&2
exit 1
