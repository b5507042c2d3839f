"""Fetching CIFAR-10 and STL-10 from their publishers, with a checksum."""

import hashlib
import http.client
import shutil
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from platformdirs import user_data_path

from neurodraw.core.files import replacing
from neurodraw.core.messages import InputError, tr

CHUNK = 1 << 18
TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Archive:
    name: str
    url: str
    md5: str
    megabytes: int
    """About."""
    files: tuple[str, ...]
    """The members that are kept."""

    @property
    def folder(self) -> Path:
        return user_data_path("neurodraw", appauthor=False) / "images" / self.name

    @property
    def is_here(self) -> bool:
        return all((self.folder / name).is_file() for name in self.files)


ARCHIVES = {
    archive.name: archive
    for archive in (
        Archive(
            "CIFAR-10",
            "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz",
            "c32a1d4ab5d03f1284b67883e8d87530",
            170,
            (*(f"data_batch_{number}.bin" for number in range(1, 6)), "test_batch.bin"),
        ),
        Archive(
            "STL-10",
            "http://ai.stanford.edu/~acoates/stl10/stl10_binary.tar.gz",
            "91f7769df0f17e558f3565bffb0c7dfb",
            2640,
            ("train_X.bin", "test_X.bin"),
        ),
    )
}

Steps = Generator[tuple[int, int], None, None]


def download(archive: Archive) -> Steps:
    """Put the images in `archive.folder`, yielding (bytes fetched, all). Nothing unchecked is kept."""
    try:
        archive.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=archive.folder) as file:
            yield from _fetch(archive, file)
            yield from _unpack(archive, file)
    except (OSError, EOFError, http.client.HTTPException, tarfile.TarError, zlib.error) as error:
        message = tr("Cannot download {name} from {url}: {reason}.")
        reason = getattr(error, "reason", None) or error
        raise InputError(message.format(name=archive.name, url=archive.url, reason=reason)) from error


def _fetch(archive: Archive, file: IO[bytes]) -> Steps:
    digest = hashlib.md5(usedforsecurity=False)
    expected = archive.megabytes * 10**6
    with urllib.request.urlopen(archive.url, timeout=TIMEOUT_SECONDS) as response:
        total = response.length or expected
        while file.tell() <= 2 * expected and (chunk := response.read1(CHUNK)):
            digest.update(chunk)
            file.write(chunk)
            yield file.tell(), total
    if digest.hexdigest() != archive.md5:
        raise OSError(tr("the checksum does not match, so the file arrived incomplete or changed"))


def _unpack(archive: Archive, file: IO[bytes]) -> Steps:
    size = file.tell()
    file.seek(0)
    missing = set(archive.files)
    with tarfile.open(fileobj=file, mode="r|gz") as members:
        for member in members:
            name = PurePosixPath(member.name).name
            if name in missing and member.isfile() and (source := members.extractfile(member)):
                with replacing(archive.folder / name) as target:
                    shutil.copyfileobj(source, target)
                missing.remove(name)
            if not missing:
                return
            yield size, size
    raise OSError(tr("the archive lacks {name}").format(name=min(missing)))
