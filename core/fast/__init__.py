"""The same results as the plain code, sooner. No student needs to read this folder."""
