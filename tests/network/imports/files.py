import io
import zipfile

from network.imports.managing import start_import
from network.imports.pieces import advance_import


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def start(user, name, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return start_import(user=user, name=name, file=io.BytesIO(content), **options)


def finish(batch):
    """What the tasks would do. Returns the import as it then is, or nothing if it is gone."""
    for _ in range(200):
        if not advance_import(import_id=batch.pk):
            return type(batch).objects.filter(pk=batch.pk).first()
    raise AssertionError("the import never ends")


def bring(user, name, content, **options):
    return finish(start(user, name, content, **options))


def told(user):
    return list(user.inputs.order_by("created_at").values_list("text", flat=True))
