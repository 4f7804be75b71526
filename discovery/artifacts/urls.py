from django.urls import path

from discovery.artifacts import api, pages

urlpatterns = [
    path("files/", pages.artifacts, name="artifacts"),
    path("files/new/", pages.editor, name="artifact-new"),
    path("files/new/save/", pages.write, name="artifact-add"),
    path("files/upload/", pages.upload, name="artifact-upload"),
    path("files/repository/", pages.repository, name="artifact-repository"),
    path("files/<uuid:id>/", pages.artifact, name="artifact"),
    path("files/<uuid:id>/history/", pages.history, name="artifact-history"),
    path("files/<uuid:id>/edit/", pages.editor, name="artifact-edit"),
    path("files/<uuid:id>/save/", pages.write, name="artifact-save"),
    path("files/<uuid:id>/restore/", pages.restore, name="artifact-restore"),
    path("files/<uuid:id>/delete/", pages.delete, name="artifact-delete"),
    path("files/<uuid:id>/download/", pages.download, name="artifact-download"),
    path("interests/<uuid:id>/brief/on/", pages.set_living_brief, {"keep": True}, name="living-brief-on"),
    path("interests/<uuid:id>/brief/off/", pages.set_living_brief, {"keep": False}, name="living-brief-off"),
    path("api/v1/artifacts/", api.Artifacts.as_view()),
    path("api/v1/artifacts/repository/", api.Repository.as_view()),
    path("api/v1/artifacts/<uuid:id>/", api.OneArtifact.as_view()),
    path("api/v1/artifacts/<uuid:id>/content/", api.Content.as_view()),
    path("api/v1/artifacts/<uuid:id>/versions/", api.Versions.as_view()),
    path("api/v1/artifacts/<uuid:id>/differences/", api.Differences.as_view()),
    path("api/v1/interests/<uuid:id>/brief/", api.InterestBrief.as_view()),
]
