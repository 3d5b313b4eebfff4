"""Behaviours to begin from, filled in with the site's own names so that each plays as it stands."""

from dataclasses import dataclass

from vrguide.editor.desk.markup import quoted
from vrguide.site.site import EGO, Site

SPEECH = "Say"
_TEMPLATES = {
    "Speech": (
        (SPEECH, '<speech id="say"><text>Welcome. Come <sync id="mark"/>this way.</text></speech>'),
        ("Pause", '<wait id="pause" duration="2"/>'),
    ),
    "Eyes and head": (
        ("Glance at something", '<gaze id="glance" target={sight} influence="HEAD"/>'),
        ("Keep looking at the visitor", '<gazeShift id="look" target="ego"/>'),
        ("Nod", '<head id="nod" lexeme="NOD" repetition="2"/>'),
        ("Shake the head", '<head id="shake" lexeme="SHAKE" repetition="2"/>'),
    ),
    "Face": (
        ("Smile", '<faceLexeme id="smile" lexeme="SMILE" amount="0.8" relax="2"/>'),
        ("Look surprised", '<faceLexeme id="surprise" lexeme="SURPRISE" amount="0.8" relax="2"/>'),
        ("Raise the brows", '<faceLexeme id="brows" lexeme="RAISE_BROWS" amount="0.7"/>'),
    ),
    "Hands": (
        ("Wave", '<gesture id="wave" lexeme="WAVE"/>'),
        ("Point at something", '<pointing id="point" target={sight}/>'),
        ("Mark a word", '<gesture id="beat" lexeme="BEAT"/>'),
        ("Shrug", '<gesture id="shrug" lexeme="SHRUG"/>'),
        ("Pick up a prop", '<vgs:grasp id="take" prop={prop}/>'),
        ("Put it down", '<vgs:putDown id="lay" prop={prop}/>'),
    ),
    "Body": (
        ("Walk somewhere", '<locomotion id="walk" target={stand} vgs:facing="ego"/>'),
        ("Come to the visitor", '<locomotion id="come" target="ego"/>'),
        ("Bow", '<gesture id="bow" lexeme="BOW"/>'),
        (
            "Cross the arms",
            '<posture id="cross" relax="4"><pose part="ARMS" lexeme="ARMS_CROSSED"/></posture>',
        ),
        ("Crouch", '<posture id="crouch" relax="4"><stance type="CROUCHING"/></posture>'),
    ),
    "Stage": (
        ("Bring in a character", '<vgs:create id="enter" name={newcomer}/>'),
        ("Play a sound", '<vgs:sound id="sound" name="horn"/>'),
        ("Ask where he is", '<vgs:position id="where"/>'),
        ("Remove this character", '<vgs:destroy id="exit"/>'),
    ),
}


@dataclass(frozen=True, slots=True)
class Template:
    group: str
    name: str
    xml: str


def templates(site: Site, feature: str | None) -> list[Template]:
    """They aim at that feature, or else at the first. Those for props need a site that has one."""
    stop = site.features.get(feature or "") or next(iter(site.features.values()), None)
    names = {
        "sight": stop.id if stop else EGO,
        "stand": f"{stop.id}_g1" if stop else EGO,
        "prop": next(iter(site.props), ""),
        "newcomer": next((name for name, each in site.characters.items() if each.offstage), "newcomer"),
    }
    return [
        Template(group, name, xml.format_map({key: quoted(value) for key, value in names.items()}))
        for group, members in _TEMPLATES.items()
        for name, xml in members
        if site.props or "{prop}" not in xml
    ]
