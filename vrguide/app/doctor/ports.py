"""The checks of the serial ports, the TCP port and the folders. Nothing is sent to a device or a network."""

import os
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from vrguide.app.doctor.findings import Finding, Request
from vrguide.cache import cache_folder
from vrguide_devices.remote.address import LOOPBACK, Address
from vrguide_devices.sensors.hub import SensorHub
from vrguide_devices.sensors.ports import present_ports
from vrguide_devices.sensors.sources import Role

LISTENING = 9.0  # seconds: enough for every baud rate
_POLL = 0.05
_LEAST_FREE = 1_000_000_000  # bytes, for a site's built models, speech and voices
_ROLES: tuple[Role, ...] = ("GPS", "compass")


def serial(request: Request) -> Iterator[Finding]:
    """Opening a port resets some devices, so it is done only if sensors are asked for."""
    named = bool(request.gps or request.compass)
    present = present_ports()
    if not (named or present):
        yield Finding(
            "failed", "no serial port, so no GPS or compass", "Plug them in; Windows may need their driver."
        )
    elif named or request.mode == "ar":
        yield from _listen(request)
    else:
        barred = [
            n
            for n in present
            if sys.platform != "win32" and Path(n).exists() and not os.access(n, os.R_OK | os.W_OK)
        ]
        if usable := [name for name in present if name not in barred]:
            yield Finding("ok", f"serial {', '.join(usable)}; --mode ar listens to them")
        if barred:
            remedy = "Run `sudo usermod -aG dialout $USER`, then log in again."
            yield Finding("failed", f"you may not use {', '.join(barred)}", remedy)


def _listen(request: Request) -> Iterator[Finding]:
    names = dict(zip(_ROLES, (request.gps, request.compass), strict=True))
    wanted = [role for role in _ROLES if names[role] or request.mode == "ar"]
    # A sensor that is not wanted is given the other's port, so that no further ports are searched.
    gps, compass = (names[role] if role in wanted else request.gps or request.compass for role in _ROLES)
    with SensorHub(gps, compass) as hub:
        deadline = time.monotonic() + LISTENING
        while time.monotonic() < deadline and not all(_is_heard(hub, role) for role in wanted):
            hub.read()
            time.sleep(_POLL)
        for role in wanted:
            yield _sensor(hub, role)
        if not all(_is_heard(hub, role) for role in wanted):
            for refusal in hub.refusals:
                found, _, remedy = refusal.partition(". ")
                yield Finding("warning", found, remedy)


def _is_heard(hub: SensorHub, role: Role) -> bool:
    source = hub.source(role)
    return source is not None and source.has_given(role)


def _sensor(hub: SensorHub, role: Role) -> Finding:
    source = hub.source(role)
    if source is None or not source.has_given(role):
        remedy = "Check its cable and that it sends NMEA or IMU rows; `vrguide sensors` shows what comes."
        found = f"no {role} is heard" + (f" on {source.name}" if source else "")
        return Finding("failed" if role == "GPS" else "warning", found, remedy)
    if role == "GPS" and not source.has_fix:
        return Finding(
            "warning", f"the GPS on {source.name} has no fix", "Give it open sky and a few minutes."
        )
    return Finding("ok", f"{role} on {source.name}")


def network(request: Request) -> Iterator[Finding]:
    address = request.listen or Address(LOOPBACK, 0)
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        socket.create_server((address.host, address.port), family=family).close()
    except OSError as error:
        remedy = "Close the program that has it, or choose another port at an address of this computer."
        yield Finding("failed", f"TCP {address} cannot be opened ({error.strerror})", remedy)
    else:
        yield Finding("ok", f"TCP {address} is free" if address.port else "other programs can connect by TCP")


def storage(_: Request) -> Iterator[Finding]:
    folder = cache_folder()
    remedy = "Free some space, or set VRGUIDE_CACHE to a folder that you can write to."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"\0")
    except OSError as error:
        yield Finding("failed", f"the cache {folder} cannot be written ({error.strerror})", remedy)
        return
    free = shutil.disk_usage(folder).free
    found = f"{free / 1e9:.1f} GB free for the cache {folder}"
    yield Finding("ok", found) if free >= _LEAST_FREE else Finding("warning", found, remedy)
