"""A museum's own recordings: what there is to record, which files hold it, and making new ones."""
