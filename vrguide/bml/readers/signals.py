"""What moves no joint: waits, events, interruptions, and what is asked of the stage."""

from vrguide.bml.actions import (
    Action,
    Activate,
    ChooseCamera,
    Create,
    Destroy,
    Emit,
    Interrupt,
    PlaySound,
    Query,
    SwapTexture,
    Wait,
)
from vrguide.bml.readers.attributes import Attributes
from vrguide.bml.readers.headers import as_id
from vrguide.bml.readers.limits import MOST_CHARACTERS

_LONGEST_SOUND = 600.0  # seconds


def read_wait(attributes: Attributes) -> Action:
    return Wait(attributes.seconds("duration", "max-wait"))


def read_event(attributes: Attributes) -> Action:
    """The drafts put an <event> inside an <emit>."""
    node = attributes.node
    message = attributes.optional("message", longest=MOST_CHARACTERS) or node.text
    if not message and node.name == "emit":
        message = " ".join(inner.get("message") or inner.text or inner.get("id") for inner in node.children)
    if not message:
        raise attributes.lacks("message")
    return Emit(message[:MOST_CHARACTERS])


def read_interrupt(attributes: Attributes) -> Action:
    include, exclude = attributes.listed("include"), attributes.listed("exclude")
    if not attributes.node.get("target") and (message := attributes.optional("act")):
        return Interrupt(as_id(message), include, exclude)
    block, _, behaviour = attributes.text("target").partition(":")
    return Interrupt(block, (*include, behaviour) if behaviour else include, exclude)


def read_activate(attributes: Attributes) -> Action:
    return Activate(attributes.text("target"))


def read_query(attributes: Attributes) -> Action:
    return Query("position" if attributes.node.name == "position" else "walking")


def read_create(attributes: Attributes) -> Action:
    return Create(
        attributes.text("name"),
        attributes.optional("model"),
        attributes.target("location"),
        attributes.target("facing"),
    )


def read_sound(attributes: Attributes) -> Action:
    return PlaySound(
        attributes.text("name").casefold(),
        attributes.target("location", "target"),
        10 ** (attributes.number_or(0.0, -40, 12, "volume_db") / 20),
        attributes.number(0.05, _LONGEST_SOUND, "seconds"),
        attributes.flag("stop"),
    )


def read_texture(attributes: Attributes) -> Action:
    return SwapTexture(attributes.text("name").casefold(), attributes.optional("target"))


def read_camera(attributes: Attributes) -> Action:
    return ChooseCamera(attributes.text("name").casefold())


def read_destroy(attributes: Attributes) -> Action:
    return Destroy(attributes.optional("name"))
