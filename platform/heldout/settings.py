"""Django's settings. What an operator may change comes from the environment."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.utils.csp import CSP

from heldout import backends
from heldout.accounts.sso.environment import single_sign_on
from heldout.data_folder import DataFolder
from heldout.reach import Reach

# Lets generic classes such as ModelAdmin[Team] be written at run time.
django_stubs_ext.monkeypatch()

env = environ.Env()

DATA_FOLDER = DataFolder.from_environment()
DATA_FOLDER.create()

SECRET_KEY = DATA_FOLDER.secret.read_text().strip()
DEBUG = env.bool("HELDOUT_DEBUG", default=False)
TIME_ZONE = env.str("HELDOUT_TIME_ZONE", default="UTC")
USE_I18N = False

_reach = Reach.from_environment()
ALLOWED_HOSTS = _reach.allowed_hosts
LISTENING_URL = "" if _reach.is_contained else _reach.listening_url
PUBLIC_URL = _reach.public_url
# Only https proves that there is a proxy, and a tunnel's runs on this machine.
PROXY_MAY_BE_REMOTE = _reach.is_https_only

if _reach.is_https_only:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SECURE_CSP = {
    **{f"{kind}-src": [CSP.SELF] for kind in ("script", "style", "connect")},
    **{name: [CSP.NONE] for name in ("default-src", "base-uri", "frame-ancestors")},
    "img-src": [CSP.SELF, "data:"],  # the icons in the style sheets
    "form-action": [CSP.SELF],
}

INSTALLED_APPS = [
    "heldout",
    "heldout.accounts",
    "heldout.workshops",
    "heldout.courses",
    "challenges",
    "heldout.apps.TeachingConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",  # even without single sign-on, so that all sites have one schema
    "django_htmx",
    "ninja",  # listed so that the API's docs page loads nothing from another host
]

MIDDLEWARE = [
    "heldout.proxy.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "challenges.pages.middleware.RefusalMiddleware",  # before CSRF, which reads the body
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "heldout.time_zones.viewer_time_zone",
]

# The preview has a box for each of a table's columns, and those may be 5,000.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_100

ROOT_URLCONF = "heldout.urls"

# A wheel carries the templates inside the package. A checkout has them at its top.
_package = Path(__file__).parent
_templates = _package / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else _package.parents[1] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

DATABASES = {"default": backends.database(DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = backends.redis_url()

CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}
if REDIS_URL:  # so that all processes count together
    CACHES["default"] = {
        "BACKEND": "heldout.cache.ForgivingRedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": backends.REDIS_TIMEOUTS,
    }

# There is no MEDIA_URL: stored files leave only through views that check who asks.
STORAGES = {
    "default": backends.file_store(DATA_FOLDER),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["heldout.accounts.sessions.AuthenticationBackend"]
SESSION_ENGINE = "heldout.accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between the ports of localhost, where other Django sites may run.
SESSION_COOKIE_NAME = "heldout_session"
CSRF_COOKIE_NAME = "heldout_csrf"

ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# A whole class may share one address, so the tight limit is the one per account name.
ACCOUNT_RATE_LIMITS = {
    "signup": "600/m/ip",
    "login": "1200/m/ip",
    "login_failed": "300/m/ip,10/5m/key",
}

SSO = single_sign_on()
SOCIALACCOUNT_ADAPTER = "heldout.accounts.sso.adapter.Adapter"

NINJA_PAGINATION_PER_PAGE = 100
NINJA_PAGINATION_MAX_LIMIT = 1_000

# At least two, so that one student's slow pipeline leaves a worker for the others.
PIPELINE_WORKERS = env.int("HELDOUT_PIPELINE_WORKERS", default=min(max(os.cpu_count() or 0, 2), 4))
PIPELINE_MEMORY = env.int("HELDOUT_PIPELINE_MEMORY_MB", default=2_000) * 10**6

# How long a silent worker keeps its jobs.
LEASE_SECONDS = env.float("HELDOUT_LEASE_SECONDS", default=30)

if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {**backends.REDIS_TIMEOUTS, "max_retries": 0}
else:
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT = "heldout.broker:Transport"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# With a limit, a worker on memory:// waits up to two seconds for its own acknowledgements.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "filters": {"keys": {"()": "heldout.logs.HideKeys"}},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["keys"]},
    },
}
