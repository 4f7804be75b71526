from django.urls import path

from agents.pages import activity

urlpatterns = [
    path("activity/", activity.activity, name="activity"),
    path("agent/retry/", activity.retry, name="retry-agent"),
    path("agent/pause/", activity.pause, name="pause-agent"),
    path("agent/resume/", activity.resume, name="resume-agent"),
]
