from django.urls import path

from discovery.appeals import api, pages

urlpatterns = [
    path("can-you-help/", pages.appeals, name="appeals"),
    path("can-you-help/on/", pages.set_willing, {"willing": True}, name="appeals-on"),
    path("can-you-help/off/", pages.set_willing, {"willing": False}, name="appeals-off"),
    path("can-you-help/<uuid:id>/", pages.appeal, name="appeal"),
    path("can-you-help/<uuid:id>/not-me/", pages.not_me, name="appeal-not-me"),
    path("interests/<uuid:id>/appeal/on/", pages.set_appeal, {"allowed": True}, name="appeal-allow"),
    path("interests/<uuid:id>/appeal/off/", pages.set_appeal, {"allowed": False}, name="appeal-stop"),
    path("api/v1/interests/<uuid:id>/appeal/", api.InterestAppeal.as_view()),
    path("api/v1/appeals/", api.Showings.as_view()),
    path("api/v1/appeals/willing/", api.Willingness.as_view()),
    path("api/v1/appeals/<uuid:id>/answer/", api.Answer.as_view()),
    path("api/v1/appeals/<uuid:id>/pass/", api.Pass.as_view()),
]
