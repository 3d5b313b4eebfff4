"""Wires a TCP port and a VHMsg broker to a visit that runs in real time."""
