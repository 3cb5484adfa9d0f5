"""The sword and the models of the bullet game."""
