"""The theory page, whose figures are live networks."""
