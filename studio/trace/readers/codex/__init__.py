"""Codex CLI: rollouts, the scripts of its code mode, and `codex exec --json`."""
