INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "simulator"]
USE_TZ = True
