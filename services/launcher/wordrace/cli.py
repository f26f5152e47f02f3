"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import argparse
import importlib
import shlex
import sys
from collections.abc import Callable, Coroutine
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wordrace.errors import LaunchError
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.settings import Settings, SettingsError, load_settings

Command = Callable[[argparse.Namespace], str | None]

SERVICE_HELP = {
    "gateway": "run one gateway: HTTP, sockets and players",
    "game": "run one game worker: the rules and the log",
    "leaderboard": "run one leaderboard service: projections and queries",
}
MAX_PORT = 65535
INTERRUPTED = 130


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    args = _parser(with_admin=argv[:1] == ["admin"]).parse_args(argv)
    try:
        if said := args.perform(args):
            _say(said)
    except (LaunchError, SettingsError, Refusal) as error:
        sys.exit(f"wordrace: {error}")
    except OSError as error:
        if error.filename is None:
            sys.exit(f"wordrace: {error or type(error).__name__}")
        sys.exit(f"wordrace: {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _say(text: str) -> None:
    # A player's name can have letters that the output's encoding lacks.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _parser(*, with_admin: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordrace",
        description="Race friends at word games on the same letters, while anyone watches.",
        epilog="Settings are WORDRACE_* environment variables.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('wordrace')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, perform: Command, summary: str, *, data: bool) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(perform=perform)
        if data:
            _add_data(command, None)
        return command

    serve = add("serve", _serve, "run everything on this machine", data=True)
    where = serve.add_mutually_exclusive_group()
    where.add_argument("--host", metavar="H", help="address to listen on (default: 127.0.0.1)")
    where.add_argument(
        "--lan", action="store_true", help="listen on the local network, and print a QR code"
    )
    serve.add_argument(
        "--port", metavar="P", type=_port, help="port to listen on (default: 8000; 0 picks one)"
    )
    serve.add_argument(
        "--demo", action="store_true", help="keep bots playing a race and a tournament"
    )
    serve.add_argument(
        "--backups", metavar="DIR", help="where daily backups go (default: in the data folder)"
    )
    serve.add_argument(
        "--accept-loss", action="store_true", help="start though the log or the players are gone"
    )
    status = add("status", _status, "show how the service is, and exit 1 if unwell", data=True)
    status.add_argument("--json", action="store_true", help="print it as JSON")
    add("check", _check, "replay everything stored, and name what fails", data=True)
    for name, summary in SERVICE_HELP.items():
        add(name, _service, summary, data=False).set_defaults(service=name)
    verify = add("verify", _verify, "check a match or a tournament, with no server", data=False)
    rebuild = add("rebuild", _rebuild, "make every projection again from the log", data=True)
    rebuild.add_argument(
        "--accept-loss", action="store_true", help="go on though the log has lost results"
    )
    add("switch-on", _switch_on, "start using new rules and events after an upgrade", data=True)
    backup = add("backup", _backup, "save the service to a file, running or stopped", data=True)
    restore = add("restore", _restore, "bring a backup into an empty service", data=True)
    backup.add_argument("file", metavar="FILE", help="or a folder, to keep a rotating set in it")
    for command in (verify, restore):
        command.add_argument("file", metavar="FILE", type=Path)
    admin = add("admin", _admin, "look after players and matches", data=True)
    if with_admin:
        _add_admin_commands(admin)
    return parser


def _add_data(command: argparse.ArgumentParser, default: str | None) -> None:
    summary = "the data folder (default: the user's own, or /var/lib/wordrace for root)"
    command.add_argument("--data", metavar="DIR", type=Path, default=default, help=summary)


def _add_admin_commands(admin: argparse.ArgumentParser) -> None:
    from wordrace_gateway.admin import add_commands

    add_commands(admin)
    # So that --data may also come last, as it does for every other command.
    for action in admin._actions:
        if isinstance(action.choices, dict):
            for command in set(action.choices.values()):
                _add_data(command, argparse.SUPPRESS)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= MAX_PORT):
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to {MAX_PORT}")
    return int(text)


def _serve(args: argparse.Namespace) -> None:
    from wordrace.serve import Options, serve
    from wordrace.target import data_folder
    from wordrace_shared.runtime.logging_setup import set_up_logs

    settings = load_settings()
    set_up_logs("serve", settings.log_level)
    data, backups = data_folder(args.data), args.backups or settings.backup_dir
    options = Options(
        data=data,
        host="0.0.0.0" if args.lan else args.host or settings.host,
        port=settings.port if args.port is None else args.port,
        backups=Path(backups).expanduser().resolve() if backups else data / "backups",
        demo=args.demo,
        lan=args.lan,
        accept_loss=args.accept_loss,
    )
    serve(options, settings)


def _status(args: argparse.Namespace) -> None:
    from wordrace.status.gather import status_of
    from wordrace.status.report import as_json, as_text

    status = status_of(args.data)
    _say(as_json(status) if args.json else as_text(status))
    sys.exit(1 if status.problems else 0)


def _check(args: argparse.Namespace) -> None:
    from wordrace.check.command import check
    from wordrace.target import any_target, run_against

    aim = f" --data {shlex.quote(str(args.data))}" if args.data else ""
    with any_target(args.data) as target:
        report = run_against(target, lambda settings: check(settings, aim))
    _say(report.text)
    sys.exit(0 if report.passed else 1)


def _service(args: argparse.Namespace) -> None:
    from wordrace_shared.runtime.process import run_service

    run_service(args.service, importlib.import_module(f"wordrace_{args.service}.service").run)


def _verify(args: argparse.Namespace) -> str:
    from wordrace_game.verify import Disproved, verify_file

    try:
        return verify_file(args.file)
    except Disproved as error:
        raise LaunchError(f"{args.file}: {error}") from None


def _rebuild(args: argparse.Namespace) -> str:
    from wordrace.check.accept import accept_losses
    from wordrace_leaderboard.rebuild.command import rebuild

    async def work(settings: Settings) -> str:
        events = await (accept_losses if args.accept_loss else rebuild)(settings)
        return f"Rebuilt the projections from {events:,} events."

    return _on_running(args, work)


def _switch_on(args: argparse.Namespace) -> str:
    from wordrace.switch_on import switch_on

    return _on_running(args, switch_on)


def _admin(args: argparse.Namespace) -> str:
    from wordrace_gateway.admin import run

    return _on_running(args, lambda settings: run(args, settings))


def _backup(args: argparse.Namespace) -> str:
    from wordrace.backup.command import backup
    from wordrace.target import any_target, run_against

    with any_target(args.data) as target:
        if args.file.endswith("/"):
            Path(args.file).mkdir(mode=0o700, exist_ok=True)
        return run_against(target, lambda settings: backup(settings, Path(args.file)))


def _restore(args: argparse.Namespace) -> str:
    from wordrace.backup.restore import restore

    return restore(args.file, args.data)


def _on_running(
    args: argparse.Namespace, work: Callable[[Settings], Coroutine[Any, Any, str]]
) -> str:
    from wordrace.target import run_against, running_target

    return run_against(running_target(args.data), work)
