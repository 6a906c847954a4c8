"""Logs that real servers wrote, for requests made on loopback."""

import http.client
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

import webmine as wm

from .visits import FIREFOX

VISITS = [["/a/1.html", "/a/2.html", "/b/3.html"], ["/b/3.html", "/a/1.html", "/b/4.html"]]
NGINX = """daemon off; pid {d}/pid; error_log {d}/logs/error.log notice; events {{}}
http {{ client_body_temp_path {d}/t; proxy_temp_path {d}/t; fastcgi_temp_path {d}/t; uwsgi_temp_path {d}/t;
  scgi_temp_path {d}/t;
  log_format json escape=json '{{"time_iso8601":"$time_iso8601","remote_addr":"$remote_addr","request":"$request",'
    '"status":$status,"http_user_agent":"$http_user_agent"}}';
  server {{ listen 127.0.0.1:{port}; root {d}/site; access_log {d}/logs/access.log FORMAT; }} }}"""
APACHE = r"""ServerName localhost
Listen 127.0.0.1:{port}
PidFile {d}/pid
LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
DocumentRoot {d}/site
ErrorLog {d}/logs/error.log
CustomLog {d}/logs/access.log "%v:%p %h %l %u %t \"%r\" %>s %b \"%{{Referer}}i\" \"%{{User-Agent}}i\""
"""
CADDY = """{{
  admin off
  auto_https off
}}
http://:{port} {{
  bind 127.0.0.1
  root * {d}/site
  file_server
  log {{
    output file {d}/logs/access.log
  }}
}}"""
SERVERS = {
    "nginx": (NGINX.replace("FORMAT", "combined"), "nginx -c"),
    "nginx JSON": (NGINX.replace("FORMAT", "json"), "nginx -c"),
    "Apache": (APACHE, "apache2 -X -f"),
    "Caddy": (CADDY, "caddy run --adapter caddyfile --config"),
}


def get(port, visitor, url):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10, source_address=(f"127.0.0.{visitor}", 0))
    connection.request("GET", url, headers={"User-Agent": FIREFOX + ' 10" tablet'})
    connection.getresponse().read()
    connection.close()


def wait_until(condition):
    for _ in range(200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("the server did not answer in time")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("server", SERVERS)
def test_a_real_server(server):
    config, command = SERVERS[server]
    name, *arguments = command.split()
    if not (program := shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")):
        pytest.skip(f"needs {name}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as d:
        os.chmod(d, 0o755)  # a server's workers run as another user
        for page in ["/logo.png", *sum(VISITS, [])]:
            Path(f"{d}/site{page}").parent.mkdir(parents=True, exist_ok=True)
            Path(f"{d}/site{page}").write_text("x")
        Path(d, "logs").mkdir()
        Path(d, "config").write_text(config.format(d=d, port=port))
        env = os.environ | {"XDG_CONFIG_HOME": d, "XDG_DATA_HOME": d}
        with subprocess.Popen([program, *arguments, f"{d}/config"], env=env, start_new_session=True) as process:
            try:
                wait_until(lambda: listens(port))
                requests = [(v, url) for v, pages in enumerate(VISITS, 2) for url in ["/logo.png", "/missing", *pages]]
                for count, (visitor, url) in enumerate(requests, 1):
                    get(port, visitor, url + "?from=mail")
                    # A server logs after it has answered, so the next request could overtake this one's line.
                    wait_until(lambda n=count: Path(d, "logs/access.log").read_text().count("from=mail") >= n)
            finally:
                process.terminate()
        sessions = wm.load_sessions(f"{d}/logs")
    assert sorted(sessions.to_lists()) == VISITS
    assert sessions.ledger.dropped["failed or redirected"] == sessions.ledger.dropped["not a page"] == 2
