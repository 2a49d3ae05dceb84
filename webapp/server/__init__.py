"""The process: its event loop, clock, threads, workers, and how they are shared."""
