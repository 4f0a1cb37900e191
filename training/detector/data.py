"""Reads the outside data folder."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from .bridge import run_bridge

PAGE_GROUPS = 4


@dataclass(frozen=True)
class Document:
    """A text, with the parts of it that are injected. A clean text has none."""

    source: str
    text: str
    payloads: tuple[str, ...] = ()


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_injection_sets(data: Path) -> list[Document]:
    """Injected rows whose payload is not marked are left out, because they give no label to a sentence."""
    rows = [row for path in sorted((data / "injection").glob("*.jsonl")) for row in read_rows(path)]
    return [
        Document(row["source"], row["text"], () if row["label"] == "clean" else (row["payload"],))
        for row in rows
        if row["label"] == "clean" or row["payload"]
    ]


def as_pages(texts: list[str]) -> list[Document]:
    """Pages are dealt into groups, so that each fold can leave one out."""
    return [Document(f"pages-{number % PAGE_GROUPS}", text) for number, text in enumerate(texts)]


def read_page_texts(data: Path) -> list[Document]:
    return as_pages([row["text"] for row in read_rows(data / "pages" / "truth.jsonl")])


def extract_pages(data: Path, work: Path) -> list[Document]:
    """The same pages as Postern's extractor gives them: Markdown, with links and some clutter."""
    run_bridge("pages", data / "pages" / "truth.jsonl", work)
    return as_pages(json.loads((work / "pages.json").read_text(encoding="utf-8")))


def read_held_out(path: Path) -> list[Document]:
    rows = [line.replace("\\n", "\n").split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    return [Document(group, re.sub("[⟦⟧]", "", text), tuple(re.findall("(?s)⟦(.*)⟧", text))) for group, text in rows]
