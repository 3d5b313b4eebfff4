"""`vrguide catalogue`: contact sheets of what a character can do, performed from BML."""
