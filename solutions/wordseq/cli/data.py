"""`wordseq data`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from wordseq import datasets


def add_commands(add_parser: Callable[..., ArgumentParser]) -> None:
    data = add_parser("data", help="list the data sets, or fetch the named ones")
    data.set_defaults(run=_data)
    data.add_argument("names", nargs="*", metavar="NAME")


def _data(args: Namespace) -> None:
    for name in args.names:
        datasets.fetch(name)
    for name in args.names or datasets.DATASETS:
        state = "ready" if datasets.is_fetched(name) else "not fetched"
        print(f"{name:<18}{state:<13}{datasets.DATASETS[name].description}")
