"""The editor: `vrguide edit`."""
