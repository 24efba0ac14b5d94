#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "studio needs Python 3.10 or later. Choose Ubuntu 22.04 or a newer base image." >&2
  exit 1
fi

packages=(@packages@)
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
if [ "${#packages[@]}" -gt 0 ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes "${packages[@]}"
fi

# Gradescope's own harness uses the system's Python, so studio gets an environment to itself.
python3 -m venv venv
venv/bin/python -m pip install --quiet ./@wheel@

export STUDIO_CACHE="${STUDIO_CACHE:-/var/cache/studio}"
venv/bin/python -I -X utf8 -m studio.bundle.set_up rubric
