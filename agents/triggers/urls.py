from django.urls import path

from agents.triggers import api, pages

urlpatterns = [
    path("triggers/", pages.triggers, name="triggers"),
    path("triggers/new/", pages.create, name="create-trigger"),
    path("triggers/<uuid:id>/", pages.trigger, name="trigger"),
    path("triggers/<uuid:id>/change/", pages.change, name="change-trigger"),
    path("triggers/<uuid:id>/pause/", pages.pause, {"paused": True}, name="pause-trigger"),
    path("triggers/<uuid:id>/resume/", pages.pause, {"paused": False}, name="resume-trigger"),
    path("triggers/<uuid:id>/delete/", pages.delete, name="delete-trigger"),
    path("api/v1/triggers/", api.Triggers.as_view()),
    path("api/v1/triggers/<uuid:id>/", api.OneTrigger.as_view()),
    path("api/v1/triggers/<uuid:id>/pause/", api.Pause.as_view()),
    path("api/v1/triggers/<uuid:id>/resume/", api.Pause.as_view(paused=False)),
    path("api/v1/triggers/<uuid:id>/runs/", api.Runs.as_view()),
]
