from django.urls import path

from network.imports import api, pages

urlpatterns = [
    path("imports/", pages.imports, name="imports"),
    path("imports/new/", pages.upload, name="start-import"),
    path("imports/<uuid:id>/", pages.one_import, name="import"),
    path("imports/<uuid:id>/column/", pages.choose_column, name="import-column"),
    path("imports/<uuid:id>/sharing/", pages.change_sharing, name="import-sharing"),
    path("imports/<uuid:id>/delete/", pages.delete, name="delete-import"),
    path("api/v1/imports/", api.Imports.as_view()),
    path("api/v1/imports/<uuid:id>/", api.OneImport.as_view()),
]
