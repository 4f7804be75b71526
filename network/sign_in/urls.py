from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from network.tokens import redeem_sign_in_link


def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    if (user := redeem_sign_in_link(secret)) is None:
        raise Http404
    login(request, user)
    return redirect("/")


urlpatterns = [path("sign-in/<str:secret>/", follow_link, name="sign-in-link")]
