"""A day at a kiosk, which must leave the process as it found it."""
