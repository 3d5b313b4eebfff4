"""`vrguide doctor`: what this computer has of all that a visit needs, and how to get the rest."""
