from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView

from lucid import admin, api, health, metrics
from lucid.routes import app_routes

handler500 = "lucid.middleware.server_error"

urlpatterns = [
    path("healthz", health.healthz),
    path("metrics", metrics.metrics),
    path("admin/", admin.site.urls),
    path("api/v1/schema/", SpectacularAPIView.as_view()),
    path("api/v1/export/", api.Export.as_view(), name="export"),
    path("api/v1/", include("network.api.urls")),
    path("api/v1/", include("discovery.api.urls")),
    path("api/v1/", include("agents.api")),
    path("api/dev/", include("network.ingress.routes")),
    path("api/dev/", include(api.dev_urlpatterns)),
    *app_routes(),
    re_path(r"^api/", login_not_required(api.not_found)),
]
