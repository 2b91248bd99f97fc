"""The `wordseq` command. Each module of this package adds its own subcommands."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from wordseq.cli import data, evaluate, query, train
from wordseq.errors import WordseqError


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may not know every character
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="wordseq", description="Train and query word vectors.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (train, evaluate, query, data):
        module.add_commands(commands.add_parser)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except BrokenPipeError:  # the reader, such as `head`, has what it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (WordseqError, OSError) as error:
        print(f"wordseq: {error}", file=sys.stderr)
        return 1
    except MemoryError as error:
        print(f"wordseq: out of memory. {error}".rstrip(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nwordseq: interrupted", file=sys.stderr)
        return 130
    return 0
