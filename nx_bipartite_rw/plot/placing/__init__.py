"""Where nodes and labels go. Places are complex numbers, and a node has about one unit of area."""
