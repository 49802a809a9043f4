"""One rule a file. Each is a function `find` from a case to findings, in linear time."""
