"""Modelling, painting, rigging and export tools that every model uses."""
