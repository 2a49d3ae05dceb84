"""What this user types to start Hopfield Lab, for messages that suggest a command."""

import os

COMMAND = os.environ.get("HOPFIELD_LAB_COMMAND", "hopfield-lab")
"""run.py sets it, to "py run.py" for example, since a clone has no hopfield-lab on the PATH."""
