"""Records labelled session logs from the real DSH runtime and a scripted model."""
