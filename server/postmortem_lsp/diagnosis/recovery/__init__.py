"""Which failures a later step made good, judged by their goal and never by the agent's words."""
