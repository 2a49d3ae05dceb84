"""One folder for each feature. Its feature.py has register(app, hub)."""
