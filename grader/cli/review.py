"""Open a web app on this machine, in which staff review a graded cohort and mark it.

Each decision is saved at once, in the folder `decisions` inside REPORTS. Stop the app with Ctrl-C.
"""

import argparse
import getpass
import logging
import os
import secrets
import socket
import subprocess
import sys
import webbrowser
from functools import partial
from pathlib import Path

from grader.model.errors import GraderError
from grader.pipeline.graded_cohort import GradedCohort
from grader.reports.terminal import printable

LOOPBACK = "127.0.0.1"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, metavar="REPORTS", help="the folder that `grade` wrote")
    parser.add_argument("--tutor", metavar="NAME", help="who makes the decisions (default: your login name)")
    parser.add_argument("--port", type=_port, default=0, metavar="N", help="default: any that is free")
    parser.add_argument("--hide-names", action="store_true", help="start with the students' names hidden")
    parser.add_argument("--open", action="store_true", help="also open the link in your browser")
    parser.add_argument(
        "--refresh", action="store_true", help="only bring the reports up to date with the decisions"
    )
    parser.add_argument("--assignment", metavar="FOLDER", help="where it is now, if it has moved")
    group = parser.add_argument_group("running an edited copy")
    group.add_argument("--python", metavar="PATH", help="the interpreter to run it with (default: this one)")
    group.add_argument("--no-sandbox", action="store_true", help="no sandbox: only for code that you trust")


def run(args: argparse.Namespace) -> int:
    cohort = GradedCohort(args.reports, args.assignment, python=args.python, sandbox=not args.no_sandbox)
    if args.refresh:
        for change in cohort.refresh():
            print(printable(str(change)))
        print(printable(f"The reports in {args.reports} are up to date."))
    else:
        _serve(cohort, args)
    return 0


def _serve(cohort: GradedCohort, args: argparse.Namespace) -> None:
    from waitress.server import create_server

    from grader.review.app import Refresher, create_app

    tutor, token = _tutor(args.tutor), secrets.token_urlsafe(24)
    refresher = Refresher(args.reports, partial(_refresh_in_subprocess, args))
    app = create_app(cohort, tutor, token, lambda: refresher.fault, args.hide_names)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits is no news
    try:
        listener = socket.create_server((LOOPBACK, args.port))
    except OSError as error:
        raise GraderError(f"Cannot listen on port {args.port}: {os.strerror(error.errno or 0)}.") from None
    server = create_server(app, sockets=[listener])
    link = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{token}/"
    print(
        printable(f"Reviewing {cohort.assignment.title} as {tutor}. Open this link, and keep it to yourself:")
    )
    print(f"\n  {link}\n\nEach decision is saved at once. Press Ctrl-C to stop.", flush=True)
    if args.open:
        webbrowser.open(link)
    with refresher:
        server.run()  # it returns at Ctrl-C
        print("\nBringing the reports up to date.", flush=True)
    if refresher.fault:
        raise GraderError(f"Every decision is saved, but the reports are not up to date. {refresher.fault}")


def _refresh_in_subprocess(args: argparse.Namespace) -> None:
    """In a process of its own, since a thread would slow every screen while it reads a large cohort."""
    # -P is too new, and `python -m` would import whatever lies in the working folder.
    start = (
        "import sys; sys.path = sys.argv.pop(1).split('\\n'); from grader.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", start, "\n".join(sys.path), "review", "--refresh"]
    command += [f"--{name}={value}" for name in ("assignment", "python") if (value := getattr(args, name))]
    command += ["--no-sandbox"] if args.no_sandbox else []
    done = subprocess.run([*command, "--", str(args.reports)], capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise GraderError(done.stderr.decode(errors="replace").strip() or "The update was stopped.")


def _tutor(named: str | None) -> str:
    try:
        name = getpass.getuser() if named is None else named.strip()
    except (KeyError, OSError):
        name = ""
    if not name:
        raise GraderError("Say who you are with --tutor NAME. It is saved with each decision.")
    return name


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
