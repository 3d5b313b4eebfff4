"""Finds the curator's own words for a question. It writes none itself, and uses no model, file or clock."""
