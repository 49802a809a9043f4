"""Rules that find secrets in text, one module for each way of telling them."""
