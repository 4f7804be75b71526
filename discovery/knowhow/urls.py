from django.urls import path

from discovery.knowhow import api, pages

urlpatterns = [
    path("learned/", pages.knowhow, name="knowhow"),
    path("learned/add/", pages.add, name="knowhow-add"),
    path("learned/<uuid:id>/edit/", pages.edit, name="knowhow-edit"),
    path("learned/<uuid:id>/delete/", pages.delete, name="knowhow-delete"),
    path("api/v1/knowhow/", api.AllKnowhow.as_view()),
    path("api/v1/knowhow/<uuid:id>/", api.OneKnowhow.as_view()),
]
