"""Remaking stored vectors after a change of encoder. Until then, matching does not see the old ones."""

from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from network.encoder import encode, encoder_name
from network.models import Pairing, Request
from network.vectors import VectorField

BATCH = 64


def stale_vectors() -> list[QuerySet[Any]]:
    """Every model that has a `vector` also has the `text` and the `encoder` that it was made from."""
    models = [m for m in apps.get_models() if any(isinstance(field, VectorField) for field in m._meta.fields)]
    return [model._default_manager.exclude(vector=None).exclude(encoder=encoder_name()) for model in models]


def reembed(*, on_progress: Callable[[int], object]) -> None:
    """It can be interrupted, and goes on where it stopped. Requests are then matched again by the sweep."""
    for stale in sorted(stale_vectors(), key=lambda rows: rows.model is Request):
        while batch := list(stale.values_list("pk", "text")[:BATCH]):
            if stale.model is Request:
                # Their crowds were measured with the old encoder.
                Pairing.objects.filter(request__in=[pk for pk, _ in batch]).update(late=False)
            also = {"matched": False} if stale.model is Request else {}
            for (pk, _), vector in zip(batch, encode([text for _, text in batch]), strict=True):
                stale.filter(pk=pk).update(vector=vector, encoder=encoder_name(), **also)
            on_progress(len(batch))
