"""A message as e-mail, and handing it to the mail server."""

import smtplib
import ssl
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, parseaddr

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language

from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from convlab.environment import MailServer
from runs.news.message import Message, plain
from runs.targets.base import Secrets
from runs.targets.redaction import Redactor
from runs.webhooks import Outcome

_TIMEOUT = 20

NO_SERVER = define(
    "mail.no_server",
    gettext_noop("No mail server is set. Set CONVLAB_SMTP_URL and CONVLAB_MAIL_FROM, also for the workers."),
)
_UNREACHABLE = define(
    "mail.unreachable",
    gettext_noop("The mail server %(host)s did not answer, or hung up. Check CONVLAB_SMTP_URL."),
)
_NO_TLS = define(
    "mail.no_tls", gettext_noop("No secure connection to the mail server %(host)s could be made: %(detail)s")
)
_BAD_LOGIN = define(
    "mail.bad_login", gettext_noop("The mail server did not take the login in CONVLAB_SMTP_URL.")
)
_REFUSED = define("mail.refused", gettext_noop("The mail server refused the message: %(detail)s"))
_NOT_FOR = define("mail.not_for", gettext_noop("The mail server refused %(recipients)s: %(detail)s"))


def as_mail(message: Message, sender: str, recipients: Sequence[str], key: str) -> EmailMessage:
    """The same `key` makes the same Message-ID, by which a mailbox drops a repeat."""
    mail = EmailMessage(SMTP.clone(cte_type="7bit"))
    # A reader would decode =?…?= in a name, and that can spell a line break.
    mail["Subject"] = message.title.replace("=?", "= ?").removesuffix(".")
    mail["From"], mail["To"], mail["Date"] = sender, ", ".join(recipients), formatdate(usegmt=True)
    domain = parseaddr(sender)[1].rpartition("@")[2]
    mail["Message-ID"] = f"<{salted_hmac(__name__, key).hexdigest()[:24]}@{domain}>"
    mail["Auto-Submitted"] = "auto-generated"  # No out-of-office replies.
    mail.set_content(_as_text(message))
    page = render_to_string("runs/news/mail.html", {"message": message, "language": get_language()})
    mail.add_alternative(page, subtype="html")
    return mail


def _as_text(message: Message) -> str:
    parts = [message.title, "\n".join(message.lines)]
    for listing in message.listings:
        items = (f"- {link.text}{link.note and f' ({link.note})'}\n  {link.url}" for link in listing.links)
        parts.append("\n".join([f"{listing.heading}:", *items]))
    return "\n\n".join([*parts, f"{message.action.text}: {message.action.url}"])


def send_mail(message: Message, recipients: Sequence[str], key: str) -> Outcome:
    server: MailServer | None = settings.MAIL_SERVER
    if not server:
        return Outcome(NO_SERVER(), passing=True)  # A command may lack what the workers have.
    try:
        refused = _hand_over(server, as_mail(message, server.sender, recipients, key), recipients)
    except OSError as error:
        return _failed(error, server)
    return Outcome(_not_for(refused, server), partly=True) if refused else Outcome()


def _hand_over(
    server: MailServer, mail: EmailMessage, recipients: Sequence[str]
) -> dict[str, tuple[int, bytes]]:
    """Returns those that were refused. Django's backend would keep quiet about them."""
    tls = ssl.create_default_context()  # Left to itself, smtplib would take any certificate.
    if server.security == "ssl":
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(server.host, server.port, timeout=_TIMEOUT, context=tls)
    else:
        smtp = smtplib.SMTP(server.host, server.port, timeout=_TIMEOUT)
    with closing(smtp):
        if server.security == "tls":
            smtp.starttls(context=tls)
        if server.user:
            smtp.login(server.user, server.password)
        refused = smtp.send_message(mail, to_addrs=recipients)
        with suppress(OSError):  # It has been taken, and must not be sent again.
            smtp.quit()
    return refused


def _failed(error: OSError, server: MailServer) -> Outcome:
    """A reply from 400 to 499 means “try later”."""
    host = f"{server.host}:{server.port}"
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        later = any(code < 500 for code, _text in error.recipients.values())
        return Outcome(_not_for(error.recipients, server), passing=later)
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return Outcome(_BAD_LOGIN(), passing=error.smtp_code < 500)
    if isinstance(error, smtplib.SMTPResponseException):
        detail = _answer(error.smtp_code, error.smtp_error, server)
        return Outcome(_REFUSED(detail=detail), passing=error.smtp_code < 500)
    if isinstance(error, ssl.SSLError):
        return Outcome(_NO_TLS(host=host, detail=getattr(error, "verify_message", None) or str(error.reason)))
    if isinstance(error, smtplib.SMTPException) and not isinstance(error, smtplib.SMTPServerDisconnected):
        return Outcome(_REFUSED(detail=str(error)))  # It offers no STARTTLS, or no way to log in.
    return Outcome(_UNREACHABLE(host=host), passing=True)


def _not_for(refused: Mapping[str, tuple[int, bytes]], server: MailServer) -> Reason:
    return _NOT_FOR(recipients=list(refused), detail=_answer(*next(iter(refused.values())), server))


def _answer(code: int, text: bytes | str, server: MailServer) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return plain(Redactor(Secrets(key=server.password)).excerpt(f"{code} {words}"), 300)
