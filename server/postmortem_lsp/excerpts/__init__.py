"""The only way log text gets out: masked, made inert, then cut."""
