"""A visit as JSON Lines: a header, then a frame for each tick and every event, in order of time."""

import json
from collections.abc import Callable
from typing import Any

from vrguide.bml.feedback import as_row
from vrguide.minds.mind import TourEvent
from vrguide.visit.prop_poses import prop_rows
from vrguide.visit.visit import Event, Visit

HEADER = {"format": "vrguide-trace", "version": 1}


def event_row(event: Event) -> dict[str, Any]:
    fields = {"event": event.kind, "id": event.id} if isinstance(event, TourEvent) else as_row(event)
    return {"t": round(event.time, 6), **fields}


def frame_row(visit: Visit) -> dict[str, Any]:
    head = visit.ego.head
    ego = {
        "position": [round(v, 5) for v in head.position],
        "orientation": [round(v, 6) for v in head.orientation],
    }
    actors = {}
    for name, body in visit.troupe.bodies.items():
        joints, face = body.humanoid(visit.troupe.company.time)
        actors[name] = {"joints": joints, "face": face}
    row = {"t": round(visit.time, 6), "ego": ego, "actors": actors}
    company = visit.troupe.company
    return row | {"props": prop_rows(company.props, company.time)} if company.props.all else row


class Trace:
    def __init__(self, write_line: Callable[[str], None]) -> None:
        self._write_line = write_line
        self._origin = self._latest = 0.0  # in the trace's time, which runs on from one visit to the next
        self._write_line(_compact(HEADER))

    def event(self, event: Event) -> None:
        row = event_row(event)
        if isinstance(event, TourEvent) and event.kind == "phase":  # it comes between two ticks
            self._origin = self._origin if event.time else self._latest
            row["t"] = self._latest - self._origin
        self._write(row)

    def tick(self, visit: Visit) -> None:
        self._write(frame_row(visit))

    def _write(self, row: dict[str, Any]) -> None:
        self._latest = row["t"] = round(row["t"] + self._origin, 6)
        self._write_line(_compact(row))


def _compact(row: dict[str, Any]) -> str:
    return json.dumps(row, separators=(",", ":"))
