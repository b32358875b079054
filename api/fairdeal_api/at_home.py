"""What `make play` runs: a server with open tables, whose log goes to a file so that the address stays in sight."""

import os
import signal
import subprocess
import sys
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

from fairdeal.console import Parser
from fairdeal_api.cli import FAILED
from fairdeal_api.settings import Settings

LOG_FILE = "server.log"
_NOT_FOR_PHONES = ("docker", "br-", "veth", "virbr", "vmnet", "podman", "lxc", "lxd", "cni")
"""How the names begin of networks that exist only inside this machine."""
_NO_TLS = """\
Warning: there is no TLS. Anyone on this network can open a table, watch the cards in transit or alter the page.
Use it only on a network that you trust. Phones cannot install the table from such an address, or play it offline."""


def main() -> int:
    parser = Parser(prog="make play")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--port", default=str(Settings.port))
    parser.add_argument("--lan", action="store_true")
    call = parser.parse_args()
    call.data.mkdir(mode=0o700, exist_ok=True)
    log = call.data / LOG_FILE
    server = _start(call.data, call.port, "0.0.0.0" if call.lan else Settings.host, log)
    stops: list[int] = []

    def stop(number: int, _: object) -> None:
        stops.append(number)
        server.terminate()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, stop)
    assert server.stdout
    if is_serving := bool(server.stdout.readline()):
        print(_welcome(call.port, log, lan=call.lan), flush=True)
    server.communicate()
    if stops:
        return 0
    said = f"The server stopped, and {log} says why.\n" if is_serving else log.read_text(errors="replace")
    hint = "To choose another port: make play PORT=NUMBER\n" if "port" in said else ""
    sys.stderr.write(said + hint)
    return FAILED


def _start(data: Path, port: str, host: str, log: Path) -> subprocess.Popen[bytes]:
    """It takes no FAIRDEAL_… variable, which may name a real store, and no signal from the terminal."""
    command = [str(Path(sys.executable).with_name("fairdeal-server")), "run", "--open-tables"]
    command += [f"--data={data}", f"--port={port}", f"--host={host}"]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("FAIRDEAL_")}
    with log.open("wb") as file:
        return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=file, process_group=0)


def _welcome(port: str, log: Path, *, lan: bool) -> str:
    lines = [f"\nPlay at http://{Settings.host}:{port}/play\n"]
    if not lan:
        lines.append("Only this machine can reach it. For phones nearby: make play LAN=1")
    elif nearby := _nearby_addresses():
        lines = ["", *(f"Play at http://{address}:{port}/play   (by {name})" for name, address in nearby), ""]
        lines += ["Use that address on this machine too, since a table's link is made from it.", _NO_TLS]
    else:
        lines += ["This machine is on no network that a phone could reach: connect it, and start again.", _NO_TLS]
    return "\n".join([*lines, f"Ctrl-C stops it. Its log is {log}."])


def _nearby_addresses() -> list[tuple[str, IPv4Address]]:
    """Each network's name, and this machine's address on it, as the system lists them."""
    adapters = [adapter for adapter in ifaddr.get_adapters() if not adapter.name.startswith(_NOT_FOR_PHONES)]
    found = [(adapter.name, IPv4Address(ip.ip)) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    return [(name, address) for name, address in found if not (address.is_loopback or address.is_link_local)]


if __name__ == "__main__":
    sys.exit(main())
