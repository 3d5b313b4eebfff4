"""Recorded clips: retargeted at load, and laid over the solved body."""
