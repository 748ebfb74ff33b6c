"""The list of commands. Only the one that is asked for is imported, so ``--help`` is instant."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from .. import __version__

PROGRAM = "nx-bipartite-rw"
# Each is a module here, with add_arguments(parser) and run(options).
COMMANDS = {
    "project": "project two-mode data onto one side",
    "backbone": "keep a projection's links that are more than chance",
    "filter": "keep the significant links of a network of counts",
}
EXAMPLES = {
    "project": "project ratings.csv --onto movie --via user --top-k 10 -o movies.gexf",
    "backbone": "backbone votes.xlsx --incidence --alpha 0.05 --method bpr -o allies.graphml",
    "filter": "filter contacts.csv.gz --weight count -o real.csv",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def parse(arguments: Sequence[str]) -> Namespace:
    """The options, among them the command's function as ``run``."""
    main = _Parser(PROGRAM, **_described("From a table to the network that is there.", *COMMANDS))
    main.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = main.add_subparsers(dest="command", required=True)
    for name, text in COMMANDS.items():
        sub = commands.add_parser(name, help=text, **_described(text, name))
        if name in arguments[:1]:
            module = import_module(f".{name}", __package__)
            module.add_arguments(sub)
            sub.set_defaults(run=module.run)
    return main.parse_args(arguments)


def _described(text: str, *commands: str) -> dict[str, Any]:
    examples = "".join(f"\n  {PROGRAM} {EXAMPLES[command]}" for command in commands)
    layout = {"formatter_class": RawDescriptionHelpFormatter}
    return {"description": text, "epilog": f"examples:{examples}", **layout}
