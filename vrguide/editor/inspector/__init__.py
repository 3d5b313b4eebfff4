"""The settings of whatever is selected."""
