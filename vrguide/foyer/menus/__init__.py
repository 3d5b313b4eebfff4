"""The pages that stand before the visitor, and the ways in which she points at them."""
