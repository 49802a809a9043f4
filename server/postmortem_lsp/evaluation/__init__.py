"""Measuring the diagnosis, its advice and a model's reviews, from dsh-postmortem's records."""
