"""Fixtures for the tests of the Bazel rule: a remote cache on loopback, and workspaces that share it."""
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

pytest.register_assert_rewrite("workspace")

from workspace import REPOSITORY, Workspace  # noqa: E402

# One process, so that it runs as the test's user and one signal ends it.
NGINX_CONF = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr crit;
events {}
http {
  access_log off;
  client_body_temp_path temp;
  fastcgi_temp_path temp;
  proxy_temp_path temp;
  scgi_temp_path temp;
  uwsgi_temp_path temp;
  server {
    listen 127.0.0.1:%d;
    root store;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
  }
}
"""


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("SPRITEBAKE") or REPOSITORY / "build/spritebake").resolve()
    if not path.is_file():
        pytest.exit(f"there is no program at {path}; run scripts/build or set SPRITEBAKE", returncode=1)
    return path


@pytest.fixture(scope="session")
def remote_cache(tmp_path_factory):
    """The address of an nginx that starts empty."""
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX_CONF % port)
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            # nginx writes this file once it listens.
            while not (folder / "nginx.pid").exists():
                assert nginx.poll() is None, "nginx did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            nginx.terminate()


@pytest.fixture(scope="session")
def new_workspace(program, remote_cache, tmp_path_factory):
    """Makes workspaces that share only the remote cache and Bazel's own unpacked files."""
    return lambda: Workspace(tmp_path_factory.mktemp("machine"), program, remote_cache)
