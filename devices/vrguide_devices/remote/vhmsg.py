"""The text of VHMsg messages, and the requests for behaviour among them."""

import re
from dataclasses import dataclass
from urllib.parse import quote_plus, unquote_to_bytes

from vrguide.files import decode

REQUESTS = ("vrSpeak", "vrExpress", "vrAgentBML")

_FIRST_WORD = re.compile(rb"\s*([^\s+%]*)(?:\s|\+|%20)?")
_ARGUMENT = re.compile(r'\s*(?:"([^"]*)"(?!\S)|(?!"?<)(\S+))')
_MOST_ARGUMENTS = 4


@dataclass(frozen=True, slots=True)
class Request:
    actor: str
    recipient: str
    id: str
    xml: str
    long_form: bool = False  # it was a vrAgentBML with a recipient, so its sender expects one in replies
    express: bool = False  # it was a vrExpress, which leaves the behaviour to the nonverbal rules

    def reply(self, status: str) -> str:
        recipient = [self.recipient] if self.long_form else []
        return " ".join(["vrAgentBML", *map(_quoted, [self.actor, *recipient, self.id]), status])

    def failure(self, reason: str) -> str:
        return " ".join(["vrSpeakFailed", *map(_quoted, [self.actor, self.recipient, self.id]), reason])


def encode(text: str) -> tuple[str, str]:
    """The prefix, and the body: the first word, a space and the rest form-encoded."""
    prefix, *rest = text.split(maxsplit=1)
    return prefix, " ".join([prefix, *(quote_plus(part, errors="replace") for part in rest)])


def decode_body(body: bytes) -> str:
    """Senders form-encode, or write %20 and leave + alone, or encode nothing, which a bare < gives away."""
    first = _FIRST_WORD.match(body)
    assert first
    rest = body[first.end() :]
    if b"<" not in rest:
        rest = unquote_to_bytes(rest if b"%20" in rest else rest.replace(b"+", b" "))
    return f"{decode(first[1])} {decode(rest)}".strip()


def parse_request(text: str) -> Request | None:
    """None for any other message, and for one with too few arguments to address a reply."""
    prefix, _, rest = text.partition(" ")
    words: list[str] = []
    while len(words) < (_MOST_ARGUMENTS if prefix == "vrAgentBML" else 3) and (
        found := _ARGUMENT.match(rest)
    ):
        words.append(found[2] or found[1])
        rest = rest[found.end() :]
    match prefix, words:
        case (("vrSpeak" | "vrExpress"), [actor, recipient, name]):
            return Request(actor, recipient, name, _unquoted(rest), express=prefix == "vrExpress")
        case "vrAgentBML", [actor, recipient, name, "request"]:
            return Request(actor, recipient, name, _unquoted(rest), long_form=True)
        case "vrAgentBML", [actor, name, "request", *more]:
            return Request(actor, "ALL", name, _unquoted(" ".join([*more, rest])))
    return None


def _quoted(word: str) -> str:
    return word if word.split() == [word] else f'"{word}"'


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('\\"', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
