"""What every feature knows of a class: its tables, who is who, and its rooms."""
