from django.urls import path

from network.api import inputs, outbox, profile

urlpatterns = [
    path("me/", profile.Me.as_view()),
    path("inputs/", inputs.Inputs.as_view()),
    path("inputs/<uuid:id>/", inputs.OneInput.as_view()),
    path("outbox/", outbox.Outbox.as_view()),
    path("outbox/<uuid:id>/approve/", outbox.Approve.as_view()),
    path("outbox/<uuid:id>/decline/", outbox.Decline.as_view()),
    path("outbox/<uuid:id>/withdraw/", outbox.Withdraw.as_view()),
]
