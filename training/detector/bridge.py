"""Runs bridge.mjs, which holds the only implementation of tokens and features."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

TRAINING = Path(__file__).resolve().parent.parent
PROJECT = TRAINING.parent
MODELS = PROJECT / "models"


def write_rows(path: Path, rows: Iterable[object]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def run_bridge(task: str, source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["node", TRAINING / "bridge.mjs", task, source, folder], check=True)
