from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView

from lucid import api, health
from lucid.routes import app_routes

urlpatterns = [
    path("healthz", health.healthz),
    path("api/v1/schema/", SpectacularAPIView.as_view()),
    path("api/v1/export/", api.Export.as_view(), name="export"),
    path("api/v1/", include("network.api.urls")),
    path("api/v1/", include("discovery.api.urls")),
    path("api/v1/", include("agents.api")),
    path("api/dev/", include("network.ingress.routes")),
    path("api/dev/", include(api.dev_urlpatterns)),
    *app_routes(),
    re_path(r"^api/", api.not_found),
]
