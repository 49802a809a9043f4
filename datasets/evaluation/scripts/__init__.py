"""What each set holds. Nothing here runs the diagnosis."""
