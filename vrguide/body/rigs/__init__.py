"""Fits anyone's humanoid model to our bones and face shapes."""
