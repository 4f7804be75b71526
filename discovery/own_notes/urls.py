from django.urls import path

from discovery.own_notes import api

urlpatterns = [path("api/v1/interests/<uuid:id>/own-notes/", api.InterestOwnNotes.as_view())]
