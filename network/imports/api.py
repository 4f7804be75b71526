from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.api.shapes import Choice, Route, Shape, Text, read
from network.imports import managing, models
from network.imports.uploads import check_size
from network.models import Sharing

# What a multipart body may hold besides its file.
ENVELOPE_BYTES = 16 * 1024


class Upload(Shape):
    file = serializers.FileField(allow_empty_file=True)
    sharing = Choice(Sharing.values, required=False, help_text="`ask`, if left out.")
    column = Text(required=False, help_text="The text column of a CSV or JSON Lines file, where it is not obvious.")
    keep_original = serializers.BooleanField(required=False)


class ImportChange(Shape):
    sharing = Choice(Sharing.values, required=False)
    column = Text(required=False, help_text="The answer, for an import that lists `columns`.")


class ImportColumn(Shape):
    name = serializers.CharField()
    example = serializers.CharField()


class Import(Shape):
    id = serializers.CharField()
    name = serializers.CharField()
    state = serializers.CharField(help_text="running, done, failed")
    sharing = Choice(Sharing.values)
    total = serializers.IntegerField(help_text="Its entries, once the file has been read.")
    added = serializers.IntegerField()
    replaced = serializers.IntegerField(help_text="How many of those added took the place of an earlier version.")
    skipped = serializers.IntegerField()
    reasons = serializers.DictField(child=serializers.IntegerField(), help_text=", ".join(models.Skip.values))
    problems = serializers.ListField(child=serializers.CharField())
    columns = ImportColumn(many=True, help_text="To choose from, if the text column is not clear.")
    deleting = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class Imports(Route):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(responses=Import(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.viewer.imports.all(), Import)

    @extend_schema(request=Upload, responses={202: Import})
    def post(self, request: Request) -> Response:
        if (declared := request.headers.get("Content-Length", "")).isdecimal():
            check_size(int(declared) - ENVELOPE_BYTES)
        body = read(Upload, request)
        return Response(Import(managing.start_import(user=self.viewer, name=body["file"].name, **body)).data, 202)


class OneImport(Route):
    @extend_schema(responses=Import)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(Import(managing.own_import(viewer=self.viewer, import_id=id)).data)

    @extend_schema(request=ImportChange, responses=Import)
    def patch(self, request: Request, id: UUID) -> Response:
        batch = managing.own_import(viewer=self.viewer, import_id=id)
        changes = read(ImportChange, request)
        if "sharing" in changes:
            batch = managing.change_sharing(batch=batch, sharing=changes["sharing"])
        if "column" in changes:
            batch = managing.choose_column(batch=batch, column=changes["column"])
        return Response(Import(batch).data)

    @extend_schema(responses={202: None})
    def delete(self, request: Request, id: UUID) -> Response:
        managing.delete_import(batch=managing.own_import(viewer=self.viewer, import_id=id))
        return Response(status=202)
