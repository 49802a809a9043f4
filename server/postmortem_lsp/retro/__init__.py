"""The retrospective of a whole session: what its log supports, and a model's judgement if asked."""
