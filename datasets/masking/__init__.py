"""A scripted set of fake secrets in context, and of innocent text that looks like them."""
