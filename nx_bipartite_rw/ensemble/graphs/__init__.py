"""The side of this job that takes and returns graphs: it checks, converts, calls and labels."""
