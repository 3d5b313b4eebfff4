"""Autonomous life: behaviour trees for characters and props, and the scenario that they share."""
