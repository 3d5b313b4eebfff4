"""Simulated visitors take the tours, and a report shows how it went."""
