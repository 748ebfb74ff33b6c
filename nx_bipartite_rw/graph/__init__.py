"""The graph layer: check input, convert it, call the matrix layer, label the result."""
