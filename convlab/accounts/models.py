from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    AUTHOR = "author", _("Author")
    REVIEWER = "reviewer", _("Reviewer")
    ADMIN = "admin", _("Admin")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def create_user(self, username: str, password: str | None = None, **fields: object) -> "User":
        user = self.model(username=self.model.normalize_username(username), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, is_admin=True)


class User(AbstractBaseUser):
    """Everyone is a viewer, and an admin may do what every role may."""

    username = models.CharField(_("user name"), max_length=150, unique=True)
    name = models.CharField(_("name"), max_length=150, blank=True)
    is_author = models.BooleanField(default=False)
    is_reviewer = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Who they are at the provider of single sign-on. Unlike an address, the pair never passes to another.
    sso_issuer = models.TextField(default="", blank=True)
    sso_subject = models.TextField(default="", blank=True)
    sso_address = models.TextField(default="", blank=True)  # To be joined on, in place of the user name.

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="user_name_is_unique_in_any_case"),
            models.UniqueConstraint(
                fields=["sso_issuer", "sso_subject"],
                condition=~models.Q(sso_subject=""),
                name="one_account_for_each_identity",
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.username

    def get_absolute_url(self) -> str:
        return reverse("person", args=[self.pk])

    def end_sessions(self) -> None:
        """A session holds a hash of the password, so it ends with the password."""
        self.set_unusable_password()
        self.save(update_fields=["password"])

    @property
    def uses_sso(self) -> bool:
        return settings.SSO is not None and self.sso_issuer == settings.SSO.issuer

    @property
    def can_sign_in(self) -> bool:
        """Without being given a link."""
        return self.uses_sso or (settings.PASSWORDS and self.has_usable_password())

    @property
    def may_have_password(self) -> bool:
        """Whoever came through the provider cannot give themselves a way round it."""
        return settings.PASSWORDS and (self.has_usable_password() or not self.uses_sso)

    @property
    def roles(self) -> list[Role]:
        given = {Role.AUTHOR: self.is_author, Role.REVIEWER: self.is_reviewer, Role.ADMIN: self.is_admin}
        return [role for role, held in given.items() if held] or [Role.VIEWER]

    def has_role(self, *roles: Role) -> bool:
        """Whether the person has one of these roles."""
        held = {Role.VIEWER: True, Role.AUTHOR: self.is_author, Role.REVIEWER: self.is_reviewer}
        return self.is_active and (self.is_admin or any(held.get(role) for role in roles))

    @property
    def may_author(self) -> bool:
        return self.has_role(Role.AUTHOR)

    @property
    def may_review(self) -> bool:
        return self.has_role(Role.REVIEWER)

    @property
    def may_run(self) -> bool:
        return self.has_role(Role.AUTHOR, Role.REVIEWER)


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class Token(models.Model):
    """Lets a program use the API in one role, on behalf of the person who made it."""

    name = models.CharField(max_length=100)
    role = models.CharField(max_length=20, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # Enough to tell which token a pipeline holds.
    owner = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class AuditEvent(models.Model):
    """Who did what. It names its subject but holds none of its text."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None: the command line.
    action = models.CharField(max_length=50)
    subject_type = models.CharField(max_length=50)
    subject_id = models.BigIntegerField()
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["action", "-id"])]

    def __str__(self) -> str:
        return self.action
