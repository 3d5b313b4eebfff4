"""`vrguide new` and `vrguide update`."""
