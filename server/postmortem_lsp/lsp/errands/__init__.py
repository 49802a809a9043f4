"""Actions that do more than give a text: they ask a model, or start a session."""
