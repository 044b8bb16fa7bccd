"""How a model reached one answer, as documents."""
