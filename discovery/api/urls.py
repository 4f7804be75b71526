from django.urls import path

from discovery.api import findings, interests

urlpatterns = [
    path("interests/", interests.Interests.as_view()),
    path("interests/<uuid:id>/", interests.OneInterest.as_view()),
    path("interests/<uuid:id>/guidance/", interests.Guidance.as_view()),
    path("interests/<uuid:id>/check/", interests.Check.as_view()),
    *(path(f"interests/<uuid:id>/{move}/", interests.Move.as_view(move=move)) for move in ("pause", "close", "reopen")),
    path("findings/", findings.Findings.as_view()),
    path("findings/<uuid:id>/", findings.OneFinding.as_view()),
    path("findings/<uuid:id>/feedback/", findings.Feedback.as_view()),
]
