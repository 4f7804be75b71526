from django.urls import path

from network.webhooks import api, pages, receiving

urlpatterns = [
    path("hooks/<path:address>", receiving.receive, name="hook"),
    path("webhooks/", pages.webhooks, name="webhooks"),
    path("webhooks/new/", pages.create, name="create-webhook"),
    path("webhooks/<uuid:id>/", pages.webhook, name="webhook"),
    path("webhooks/<uuid:id>/change/", pages.change, name="change-webhook"),
    path("webhooks/<uuid:id>/rotate/", pages.rotate, name="rotate-webhook"),
    path("webhooks/<uuid:id>/delete/", pages.delete, name="delete-webhook"),
    path("api/v1/webhooks/", api.Webhooks.as_view()),
    path("api/v1/webhooks/<uuid:id>/", api.OneWebhook.as_view()),
    path("api/v1/webhooks/<uuid:id>/rotate/", api.Rotate.as_view()),
]
