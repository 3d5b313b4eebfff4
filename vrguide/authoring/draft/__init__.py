"""A site opened for editing: its files in memory, with undo, safe saving and recovery."""
