"""The database, the data folder, and stored sets."""
