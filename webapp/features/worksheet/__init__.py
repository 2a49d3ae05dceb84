"""The self-checking worksheet: its tasks, a student's work on them, and the teacher's side."""
