"""The address at which students can reach this server."""

import ipaddress
import re
from urllib.parse import urlsplit

import ifaddr
import segno
from flask import request

from hopfield_lab.webapp.config import Config

EVERY_INTERFACE = ("0.0.0.0", "::")
VIRTUAL_NAME = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vnic|vbox|u?tun|tap|ppp|ipsec|wg|zt)"
    r"|virtual|vpn|tailscale|wireguard|wintun|zerotier|hyper-v"
)
WIRELESS_NAME = re.compile(r"^wl|^en0$|wi-?fi|wireless|802\.11")
VIRTUAL_NETWORKS = ("10.211.55.", "10.37.129.", "192.168.56.")
"""Those that Parallels and VirtualBox make, under any adapter's name."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest to be the room's network first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        for address in (ipaddress.ip_address(str(each.ip)) for each in adapter.ips if each.is_IPv4):
            text = str(address)
            virtual = bool(VIRTUAL_NAME.search(name)) or text.startswith(VIRTUAL_NETWORKS)
            if not (address.is_loopback or address.is_link_local):
                wired = not WIRELESS_NAME.search(name)
                ranked.append((virtual, wired, not address.is_private, text))
    return [address for *_, address in sorted(ranked)]


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def shared_urls(config: Config) -> list[str]:
    """Where other devices reach the server, with no final slash. Empty if they cannot."""
    if config.public_url:
        return [config.public_url.rstrip("/")]
    if is_loopback(config.listen_host):
        return []
    hosts = network_addresses() if config.listen_host in EVERY_INTERFACE else [config.listen_host]
    return [http_url(host, config.port) for host in hosts]


def link_base(config: Config) -> str:
    """What links made in this request start with. A teacher's "localhost" would be no use."""
    if config.public_url or is_loopback(urlsplit(request.host_url).hostname or ""):
        return [*shared_urls(config), request.url_root.rstrip("/")][0]
    return request.url_root.rstrip("/")


def qr_image(text: str) -> str | None:
    """A QR code as an image URL, or None if the text is too long to scan well."""
    if len(text) > 1000:
        return None
    # Trying all eight masks would take tens of milliseconds from every stream.
    return segno.make_qr(text, mask=2).svg_data_uri(light="white", border=3, omitsize=True)
