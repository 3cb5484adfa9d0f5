"""Humanoids of very different builds and skeletons, with no clips of their own."""
