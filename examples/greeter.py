"""A mind in another process: its character greets whoever looks at him, and turns to any noise.

vrguide serve --site sverresborg --window --listen 7700
python examples/greeter.py 7700 guard
"""

import json
import socket
import sys

port, name = int(sys.argv[1]), sys.argv[2]
with socket.create_connection(("127.0.0.1", port)) as link, link.makefile(encoding="utf-8") as lines:

    def perform(behaviours: str) -> None:
        link.sendall(f'<bml characterId="{name}">{behaviours}</bml>\n'.encode())

    link.sendall(f"feedback off\ndrive {name} hearing=25\n".encode())
    greeted: set[str] = set()
    busy_until = 0.0
    for line in lines:
        kind, _, rest = line.partition(" ")
        if kind == "error":
            sys.exit(rest)
        if kind != "percept" or (percept := json.loads(rest))["t"] < busy_until:
            continue
        greeted &= percept["memory"].keys()  # whom he has forgotten, he greets again
        if new := [one["name"] for one in percept["people"] if one["looking"] and one["name"] not in greeted]:
            perform(f'<gaze target="{new[0]}" end="3"/><gesture lexeme="WAVE"/><speech>Good day!</speech>')
            greeted.add(new[0])
            busy_until = percept["t"] + 4
        elif percept["sounds"]:
            perform('<gaze target="{} {} {}" end="2"/>'.format(*percept["sounds"][0]["position"]))
            busy_until = percept["t"] + 3
