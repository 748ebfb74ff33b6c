"""Results in words and in parts, for the reader of a paper."""
