from uuid import UUID

from celery import shared_task

from network.imports.pieces import advance_import, resend_imports


@shared_task(name="imports.advance")
def advance(import_id: str) -> None:
    advance_import(import_id=UUID(import_id))


@shared_task(name="imports.sweep")
def sweep() -> None:
    resend_imports()
