"""The kinds of problem that `vrguide check` looks for, once a site has been read."""
