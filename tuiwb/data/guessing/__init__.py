"""The guesses that go into a schema. They are made once, from the training file."""
