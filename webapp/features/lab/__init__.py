"""The lab: its page, its socket events and `hopfield-lab recall`."""
