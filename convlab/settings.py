"""One set of settings for every way to run convlab; docs/operations.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.http.request import split_domain_port

from convlab import environment, logs
from convlab.assets import ASSETS, static_url
from convlab.home import secret_key
from convlab.sso import config as sso

django_stubs_ext.monkeypatch()

SECRET_KEY = environment.text("CONVLAB_SECRET_KEY") or secret_key()
DEBUG = False

# Where people reach the app, such as https://convlab.example.com.
PUBLIC_URL = environment.public_url()
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [split_domain_port(_public.netloc)[0]])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Cookies ignore ports, so Django's usual names would collide with other apps on localhost.
SESSION_COOKIE_NAME = "convlab_session"
CSRF_COOKIE_NAME = "convlab_csrf"
LANGUAGE_COOKIE_NAME = "convlab_language"

_database = environment.database()
if "sqlite" in _database["ENGINE"]:
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
    }
else:
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    # A cursor that outlives its transaction would be lost behind PgBouncer.
    _database |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True, "DISABLE_SERVER_SIDE_CURSORS": True}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL, REDIS_TLS = environment.redis()
MAIL_SERVER = environment.mail_server()
LEASE = timedelta(seconds=environment.positive("CONVLAB_LEASE_SECONDS", 30, float))
WORKER_SLOTS = int(environment.positive("CONVLAB_WORKER_SLOTS", 256))

INSTALLED_APPS = [
    "convlab.web",
    "convlab.accounts",
    "convlab.jobs",
    "cases",
    "runs",
    "review",
    "convlab.imports",
    "convlab.privacy",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "convlab.logs.log_requests",
    "convlab.api.errors_as_json",
    "convlab.administration.views.health.explain_unknown_host",
    "django.middleware.security.SecurityMiddleware",
    "convlab.web.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "convlab.accounts.middleware.SignInRequiredMiddleware",
    "convlab.accounts.middleware.audit_downloads",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "convlab.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "template_partials.templatetags.partials",
                "convlab.web.templatetags.ui",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "convlab.accounts.context_processors.ways_in",
                "convlab.overview.context_processors.sidebar",
            ],
        },
    }
]
FORM_RENDERER = "convlab.web.forms.Renderer"
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

STATICFILES_DIRS = [ASSETS / "static"]
STATIC_URL = static_url(ASSETS / "static")
WHITENOISE_MAX_AGE = 365 * 24 * 3600
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

AUTH_USER_MODEL = "accounts.User"
SSO = sso.from_environment()
PASSWORDS = sso.passwords_are_on(SSO)
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    # A session names its backend, so those that began with a password end with it.
    *(["django.contrib.auth.backends.ModelBackend"] if PASSWORDS else []),
    "convlab.accounts.backends.WithoutPassword",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "overview"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "convlab.accounts.throttle.account_name"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_RETRY_AFTER_HEADER = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE = "Lax"
# USE_THOUSAND_SEPARATOR stays off: it would write the id 1234 as 1.234. Amounts ask for `intcomma`.
LOCALE_PATHS = [Path(__file__).with_name("locale")]
TIME_ZONE = environment.time_zone()
USE_TZ = True

LOG_FORMAT = environment.choice("CONVLAB_LOG_FORMAT", ["text", "json"])
_level = environment.choice("CONVLAB_LOG_LEVEL", ["warning", "error", "info", "debug"])
LOGGING = logs.configuration(LOG_FORMAT, _level.upper())
