"""What adverbs do to the moves of a verb."""

from vrguide.minds.stories.concepts import Event, Unstageable
from vrguide.minds.stories.moves import Move

# Metres a second.
_SPEEDS = {"JOG": 2.2, "RUN": 3.0}
_WALKING = 1.15


def in_manner(moves: list[Move], event: Event) -> list[Move]:
    if not moves:
        raise Unstageable(f'"{event.verb}" has nothing to show here', "Say where, or to whom.")
    for manner in event.manners:
        if manner.pace != 1:
            paced = [_paced(move, manner.pace) for move in moves]
            if paced == moves:
                raise Unstageable(f'"{event.verb}" cannot be done {manner.word}', "Leave that word out.")
            moves = paced
        if manner.face:
            face = {"id": f"mood{len(moves)}", "lexeme": manner.face, "amount": "0.7"}
            moves = [*moves, Move("faceLexeme", face).having(start="0", end="bml:end")]
    return moves


def _paced(move: Move, pace: float) -> Move:
    if move.tag not in ("gesture", "locomotion"):
        return move
    usual = 1.0 if move.tag == "gesture" else _SPEEDS.get(move.attributes.get("manner", ""), _WALKING)
    try:
        return move.having(vgs_speed=f"{float(move.attributes.get('vgs:speed', usual)) * pace:.2f}")
    except ValueError:
        return move
