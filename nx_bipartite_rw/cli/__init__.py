"""The ``nx-bipartite-rw`` command (the ``cli`` extra)."""

import os
import signal
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence

from .arguments import PROGRAM, parse


def main(argv: Sequence[str] | None = None) -> int:
    # As an exception, a polite kill still removes the half-written file.
    polite = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    heeded = (number for number in polite if signal.getsignal(number) != signal.SIG_IGN)  # nohup
    before = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    try:
        try:
            options = parse(sys.argv[1:] if argv is None else argv)
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                summary = _run(options)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (
            ValueError,
            TypeError,
            OSError,
            ImportError,
            MemoryError,
            RuntimeError,
        ) as error:
            return _say(f"error: {error}", status=1)
        notes = [str(note.message) for note in caught if note.category is UserWarning]
        return _say("; ".join([summary, *(f"warning: {note}" for note in notes)]), status=0)
    except KeyboardInterrupt:
        return _say("interrupted", status=130)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _run(options: Namespace) -> str:
    """Returns the summary."""
    from networkx import NetworkXException  # only now, so that --help answers at once

    from . import outputs

    outputs.check_destination(options)
    try:
        result, note = options.run(options)
        return f"{note}; {outputs.write(result, options)}"
    except NetworkXException as error:
        raise ValueError(error) from None


def _say(message: str, status: int) -> int:
    print(f"{PROGRAM}: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
