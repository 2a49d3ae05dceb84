"""Socket.IO: requests, connections, and streaming a run."""
