"""Stops and places from other programs: GPX, GeoJSON and TourML."""
