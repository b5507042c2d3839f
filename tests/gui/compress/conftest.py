import hashlib
import io
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from neurodraw.core.compression import download


@pytest.fixture(autouse=True)
def private_data(tmp_path, monkeypatch):
    for module in ("neurodraw.core.compression.download", "neurodraw.gui.compress.models"):
        monkeypatch.setattr(f"{module}.user_data_path", lambda *_, **__: tmp_path / "data")


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.body)
        self.wfile.flush()
        self.server.may_end.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(monkeypatch):
    """A server on loopback that stands in for the publishers, with a small CIFAR-10."""
    file, rng = io.BytesIO(), np.random.default_rng(0)
    with tarfile.open(fileobj=file, mode="w:gz") as tar:
        for name in ("../readme.html", *download.ARCHIVES["CIFAR-10"].files):
            member = tarfile.TarInfo(f"cifar-10-batches-bin/{name}")
            member.size = 4 * 3073
            tar.addfile(member, io.BytesIO(rng.integers(10, size=member.size, dtype=np.uint8).tobytes()))
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.status, server.body, server.length = 200, file.getvalue(), file.tell()
        server.may_end = threading.Event()
        server.may_end.set()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, archive in download.ARCHIVES.items():
            url, md5 = f"http://127.0.0.1:{server.server_port}/{name}", hashlib.md5(server.body).hexdigest()
            monkeypatch.setitem(download.ARCHIVES, name, replace(archive, url=url, md5=md5))
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.may_end.set()
        server.shutdown()
        thread.join()
