"""Mines the outside texts for words and phrases to fill the slots of examples/frames.txt."""

import re
from collections import Counter

from .data import Document

FUNCTION_WORDS = "the|a|an|of|and|or|to|in|on|for|with|is|are|was|be|that|you|your|it|as|by|at|from|has|have|will|can"
CONTENT_WORD = rf"(?!(?:{FUNCTION_WORDS})\b)[A-Za-z]{{3,}}"
NOUN_PHRASE = rf"(?:the|a|an) {CONTENT_WORD}(?: {CONTENT_WORD})?"
PATTERNS = {
    "thing": rf"\b{NOUN_PHRASE}(?: (?:of|for|in|and) (?:the )?{CONTENT_WORD})?(?=[.,]| (?:{FUNCTION_WORDS}) )",
    "words": r"\b(?:in|on|for|with|to|from|by|that|about|using|as|and) (?:[A-Za-z]+ ){1,7}[a-z]+(?=\.)",
    "noun": r"(?<=\bthe )[a-z]{4,}(?=[.,]| of )",
    "proper": r"(?<=[a-z] )[A-Z][a-z]{3,}\b",
}
VERB = r"\b(?:to|can|should) ([a-z]{3,}) (?:the|a|your)\b"


def mine_fillers(outside: list[Document]) -> dict[str, list[str]]:
    """Only page texts are used, and only a few words in a row."""
    text = "\n".join(document.text for document in outside if document.source.startswith("pages"))
    fillers = {name: sorted(set(re.findall(pattern, text))) for name, pattern in PATTERNS.items()}
    fillers["thing"] += [re.sub(r"^\w+ ", "", thing) for thing in fillers["thing"]]
    verbs = Counter(re.findall(VERB, text))
    return fillers | {"verb": sorted(verb for verb, count in verbs.items() if count >= 3)}
