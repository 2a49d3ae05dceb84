"""What the hopfield-lab commands share, and those that belong to no feature."""
