"""Nonverbal behaviour from text, after NVBG: words, then proposals, then a choice among them."""
