"""Bundles: a site and all that is baked for it, in one verified file."""
