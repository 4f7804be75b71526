"""Keeping an uploaded file in PostgreSQL until it has been read."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings

from network.imports.models import Chunk, Import
from network.imports.readers.items import MIB, size_in_words
from network.refusals import TooLarge


def check_size(size: int) -> None:
    if size > (limit := settings.LUCID_MAX_UPLOAD_BYTES):
        raise TooLarge(f"This file is larger than the limit of {size_in_words(limit)}.", field="file")


def store_upload(batch: Import, file: IO[bytes]) -> None:
    while content := file.read(MIB):
        Chunk.objects.create(batch=batch, content=content)


@contextmanager
def opened_upload(batch: Import) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        for pk in batch.chunks.order_by("pk").values_list("pk", flat=True):
            file.writelines(Chunk.objects.filter(pk=pk).values_list("content", flat=True))
        file.seek(0)
        yield file
