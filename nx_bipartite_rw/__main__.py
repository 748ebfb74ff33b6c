"""``python -m nx_bipartite_rw`` is the ``nx-bipartite-rw`` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
