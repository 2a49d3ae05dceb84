"""HTTP: addresses, cookies, security, translation, validation and static files."""
