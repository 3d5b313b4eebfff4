"""Control from other programs: a TCP port and a VHMsg broker. Nothing here ever waits in a frame."""
