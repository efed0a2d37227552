"""The addresses at which the operator, and other people, can open the server."""

from __future__ import annotations

import ipaddress
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

from cardlab.core.errors import UserError
from cardlab.web.auth import normal_origin

# The interfaces of containers, virtual machines and VPNs, which friends are seldom on.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "lxc", "tun", "utun", "wg")


@dataclass(frozen=True)
class Addresses:
    own: str
    """The one that works on this computer."""
    shared: list[str]
    """Those that others can open, the likeliest first."""
    origins: list[str]
    """Those that the operator gave, as a browser would send them."""
    everywhere: bool
    """Whether the server listens on all of this computer's addresses."""

    @classmethod
    def of(cls, host: str, port: int, given: Sequence[str]) -> Addresses:
        origins = [normal_origin(origin) for origin in given]
        if any(_is_wildcard(urlsplit(origin).hostname or "") for origin in origins):
            raise UserError("--origin takes an address that friends can open, and not 0.0.0.0")
        paths = (urlsplit(text.strip()).path.rstrip("/") for text in given)
        shared = [
            origin + path + "/" * bool(path) for origin, path in zip(origins, paths, strict=True)
        ]
        if not _is_wildcard(host):
            return cls(_url(host, port), shared, origins, everywhere=False)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        shared = shared or [_url(found, port) for found in _network_addresses(family)]
        return cls(_url("::1" if ":" in host else "127.0.0.1", port), shared, origins, True)

    def lines(self) -> list[str]:
        """Return what to tell the operator."""
        place = f"{self.shared[0]} and, on this computer, " if self.shared else ""
        lines = [f"The table is at {place}{self.own} (Ctrl-C stops it)"]
        if others := self.shared[1:]:
            lines.append(f"It is also at {' and '.join(others)}")
        if self.everywhere and not self.shared:
            lines.append(
                "This computer has no address on a network, so friends cannot open the table."
                " If they come through a proxy, give its address with --origin."
            )
        return lines


def _is_wildcard(host: str) -> bool:
    try:
        return not host or ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_addresses(family: socket.AddressFamily) -> list[str]:
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == family
    ]
    found.sort(key=lambda pair: pair[0])
    return [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]
