"""What the user is looking at, as one value, and the results that follow from it."""
