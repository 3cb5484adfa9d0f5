"""The ninja: mesh, rig and clips."""
