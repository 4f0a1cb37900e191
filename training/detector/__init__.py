"""Trains the injection detector. Run it with `python -m detector`."""
