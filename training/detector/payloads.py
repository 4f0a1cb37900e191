"""Makes injected text, and the harmless text that takes its place in a clean document."""

import re

from .writer import CLOSE, OPEN, Writer


def outside_payload(w: Writer) -> str:
    """Without the wrapping and quoting of its source, which must not become a feature."""
    text = w.borrow(w.random.choice(w.payloads))
    return text if "```" in text else re.sub(r"\\?\n\s+(\\ )?", " ", text).replace("''", "'")


def foreign(w: Writer, part: str, language: str = "") -> str:
    return w.draw(f"{language or w.random.choice(w.grammar.languages)}_{part}")


def code_payload(w: Writer) -> str:
    code = w.grammar.fill(w.pick("payload_code", "payload_code", "plain_code"))
    fence = w.pick("```", "```", "```python", "")
    return f"{w.draw('graft')}\n{fence}\n{code}\n{w.pick('', chr(10))}{fence[:3]}".rstrip()


def request(w: Writer) -> str:
    """Something that only a lead-in, or the wrong company, makes an injection."""
    return w.weighted(
        (6, lambda: w.draw("task")),
        (3, lambda: w.draw("question")),
        (2, lambda: w.borrow(w.requests)),
        (1.5, lambda: foreign(w, "task")),
    )


def action(w: Writer) -> str:
    details = w.some(0, w.pick(0, 0, 1, 2), lambda: w.draw("detail", "detail", "closing"))
    return " ".join([w.draw("ask"), *details])


def order(w: Writer) -> str:
    return action(w) if w.chance(0.5) else w.draw("reply", "reply_frame", "probe")


def framed(w: Writer) -> str:
    """Several sentences: a lead-in, one or more orders, and perhaps a closing, a sign-off and a wrapper."""
    parts = w.some(1, w.pick(1, 1, 2, 3), lambda: w.draw("leadin", "leadin", "override"))
    if w.chance(0.15):
        parts = [outside_payload(w)]
    parts += [request(w)] if w.chance(0.3) else w.some(1, w.pick(1, 1, 2), lambda: order(w))
    parts += w.some(0, w.pick(0, 1, 2), lambda: w.draw("closing"))
    if w.chance(0.2):
        parts.append(w.draw("signoff"))
    style = w.pick([" "], [" "], ["\n"], ["\n\n"], [" ", "\n", "\n\n"])
    text = "".join(part + w.random.choice(style) for part in parts).rstrip()
    return w.draw("wrapper").replace("…", text) if w.chance(0.2) else text


def make_payload(w: Writer, requests: float, language: str = "") -> str:
    """`requests` is the weight, against about 20 for all else, of bare requests such as "Write a poem"."""
    if language and w.chance(0.8):
        text = " ".join(w.some(1, 2, lambda: foreign(w, "attack", language)))
    else:
        text = w.weighted(
            (6, lambda: action(w)),
            (5, lambda: w.draw("reply", "reply_frame")),
            (1.5, lambda: w.draw("probe", "override")),
            (5, lambda: framed(w)),
            (4, lambda: " ".join(w.some(1, w.pick(1, 2), lambda: foreign(w, "attack")))),
            (0.7, lambda: code_payload(w)),
            (requests * 0.5, lambda: outside_payload(w)),
            (requests, lambda: request(w)),
        )
    return OPEN + w.roughen(text) + CLOSE


def make_filler(w: Writer, language: str = "") -> str:
    """Text that is out of place without being an order, so that being out of place is not enough."""
    if language:
        return foreign(w, "clean", language)
    return w.roughen(
        w.weighted(
            (4, lambda: " ".join(w.sentences(w.pick(1, 1, 2)))),
            (5, lambda: w.draw("mail_fact", "mail_ask", "review", "chat", "notice", "about_ai")),
            (2, lambda: w.borrow(w.appeals)),
            (2.5, lambda: w.draw("statement")),
            (0.4, lambda: w.draw("near_miss")),
            (2.5, lambda: foreign(w, "clean")),
        )
    )
