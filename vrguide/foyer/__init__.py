"""All that stands between a visitor and her visit: menus, steering and the kiosk's cycle."""
