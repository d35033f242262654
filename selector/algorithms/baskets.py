"""Finding things that go together."""
