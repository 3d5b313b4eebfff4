"""BML of every dialect, read into one model."""
