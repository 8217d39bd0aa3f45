"""Why a target gave no usable reply, and what it took to get one."""

from cases.i18n import gettext_noop
from cases.reasons import define

# The way there and back.
unreachable = define(
    "target.unreachable",
    gettext_noop("Nothing answers at %(host)s. Check the address, and that the server is running."),
)
unknown_host = define(
    "target.unknown_host", gettext_noop("The host %(host)s was not found. Check the address.")
)
no_tls = define("target.no_tls", gettext_noop("No secure connection to %(host)s could be made: %(detail)s"))
barred_address = define(
    "target.barred_address",
    gettext_noop("%(host)s leads to a link-local or cloud metadata address, and those are never called."),
)
unsendable = define(
    "target.unsendable",
    gettext_noop("The address, the key or a header holds a character that cannot be sent."),
)
timed_out = define("target.timed_out", gettext_noop("No whole answer came within %(seconds)s s."))
connection_lost = define(
    "target.connection_lost", gettext_noop("The connection to %(host)s broke before the answer was complete.")
)
hung_up = define(
    "target.hung_up",
    gettext_noop("%(host)s hung up without an answer. It may want a client certificate, or another one."),
)
too_large = define("target.too_large", gettext_noop("The answer is larger than %(megabytes)s MB."))
no_variable = define(
    "target.no_variable", gettext_noop("The target needs the variable “%(name)s”, which has no value here.")
)
no_secret = define(
    "target.no_secret",
    gettext_noop("The target needs the secret value “%(name)s”. Enter it in its settings."),
)
unfit_value = define(
    "target.unfit_value",
    gettext_noop(
        "The value of %(placeholder)s cannot be sent: a header takes no line break or invisible character, "
        "and an address no part that is only dots."
    ),
)
proxy_unreachable = define(
    "target.proxy_unreachable", gettext_noop("The proxy at %(host)s cannot be reached. Check its address.")
)
proxy_refused = define(
    "target.proxy_refused",
    gettext_noop("The proxy refuses the connection (HTTP %(status)s). Check its user name and password."),
)
unfit_certificate = define(
    "target.unfit_certificate",
    gettext_noop("The client certificate needs its own private key, in PEM format and without a password."),
)

# Getting a token, and the requests around a conversation.
client_refused = define(
    "target.client_refused",
    gettext_noop("The OAuth server refuses the client id or client secret (HTTP %(status)s): %(detail)s"),
)
token_failed = define("target.token_failed", gettext_noop("No OAuth token could be fetched. %(cause)s"))
no_token = define("target.no_token", gettext_noop("The answer has no access token. Check the token address."))
before_failed = define(
    "target.before_failed", gettext_noop("The request before the conversation failed. %(cause)s")
)
after_failed = define(
    "target.after_failed",
    gettext_noop("The request after the conversation failed, so its session may still be open. %(cause)s"),
)
after_unsent = define(
    "target.after_unsent",
    gettext_noop("A session may still be open, since the server’s answer did not say which one to close."),
)
no_value_at = define(
    "target.no_value_at", gettext_noop("The answer has no value for the variable “%(name)s” at “%(path)s”.")
)
no_session_header = define(
    "target.no_session_header", gettext_noop("The answer has no session id in the header %(name)s.")
)

# What the server said instead of replying.
redirected = define(
    "target.redirected",
    gettext_noop("The server redirects to “%(location)s” (HTTP %(status)s). Give the final address."),
)
bad_key = define("target.bad_key", gettext_noop("The server wants a valid key (HTTP %(status)s): %(detail)s"))
forbidden = define("target.forbidden", gettext_noop("The server denies access (HTTP %(status)s): %(detail)s"))
input_refused = define(
    "target.input_refused", gettext_noop("The server refuses this message (HTTP %(status)s): %(detail)s")
)
no_quota = define(
    "target.no_quota", gettext_noop("The account's quota is spent (HTTP %(status)s): %(detail)s")
)
unknown_model = define(
    "target.unknown_model", gettext_noop("The server does not know the model (HTTP %(status)s): %(detail)s")
)
wrong_path = define(
    "target.wrong_path",
    gettext_noop("The server takes no requests at this address (HTTP %(status)s): %(detail)s"),
)
http_error = define("target.http_error", gettext_noop("The server answered with HTTP %(status)s: %(detail)s"))
reported_error = define("target.reported_error", gettext_noop("The server reported an error: %(detail)s"))
long_wait = define(
    "target.long_wait",
    gettext_noop(
        "The server asks for a pause of %(seconds)s s, which is too long to wait (HTTP %(status)s)."
    ),
)

# Answers that hold no usable reply.
not_json = define("target.not_json", gettext_noop("The answer is not readable JSON. It begins: %(detail)s"))
not_a_completion = define(
    "target.not_a_completion",
    gettext_noop("The answer is not an OpenAI chat completion. It begins: %(detail)s"),
)
other_protocol = define(
    "target.other_protocol",
    gettext_noop("The answer does not fit the preset “%(preset)s”. Check the address. It begins: %(detail)s"),
)
empty = define("target.empty", gettext_noop("The reply has no text and no tool call."))
only_thinking = define("target.only_thinking", gettext_noop("The model thought, but gave no reply."))
cut_off = define("target.cut_off", gettext_noop("The reply was cut off by a token limit."))
stopped = define("target.stopped", gettext_noop("The server stopped the reply before its end (%(cause)s)."))
stream_cut = define("target.stream_cut", gettext_noop("The stream of events ended before its last event."))
bad_tool_call = define("target.bad_tool_call", gettext_noop("A tool call has no name: %(detail)s"))
tool_loop = define(
    "target.tool_loop", gettext_noop("The assistant was still calling tools after %(rounds)s rounds.")
)
no_reply_at = define(
    "target.no_reply_at", gettext_noop("The answer has no text at “%(path)s”. It begins: %(detail)s")
)
reply_elsewhere = define(
    "target.reply_elsewhere",
    gettext_noop("The answer has no text at “%(path)s”. There is text at: %(paths)s."),
)
no_path = define(
    "target.no_path", gettext_noop("Say where in the answer the reply is. There is text at: %(paths)s.")
)
path_failed = define("target.path_failed", gettext_noop("“%(path)s” does not fit the answer: %(detail)s"))
no_session_id = define("target.no_session_id", gettext_noop("The answer has no session id at “%(path)s”."))
no_cookie = define(
    "target.no_cookie", gettext_noop("The server set no cookie, so it would forget this turn.")
)
session_lost = define(
    "target.session_lost",
    gettext_noop(
        "The server's session does not hold this conversation's earlier turns. Start the conversation again."
    ),
)

# Notes on a reply.
retried = define("target.retried", gettext_noop("Asked again after a time-out or a broken answer."))
retried_status = define("target.retried_status", gettext_noop("Asked again after HTTP %(status)s."))
dropped = define(
    "target.dropped", gettext_noop("The server refuses the parameter %(name)s, so it was left out.")
)
renamed = define(
    "target.renamed", gettext_noop("The server refuses the parameter %(name)s, so it was sent as %(other)s.")
)
no_tool_result = define(
    "target.no_tool_result",
    gettext_noop("The turn has no result for the tool %(name)s, so it ended with that call."),
)
only_calls = define(
    "target.only_calls",
    gettext_noop("The answer has tool calls but no text at “%(path)s”, so the checks saw no text."),
)
no_sources_at = define("target.no_sources_at", gettext_noop("The answer has no sources at “%(path)s”."))
no_source_part_at = define(
    "target.no_source_part_at", gettext_noop("The path “%(path)s” finds sources, but none with: %(parts)s.")
)
no_field_at = define(
    "target.no_field_at", gettext_noop("The answer has no value for the field “%(name)s” at “%(path)s”.")
)
no_token_count = define(
    "target.no_token_count", gettext_noop("The answer has no count of tokens, so it counts as free.")
)
history_cut = define(
    "target.history_cut",
    gettext_noop(
        "The conversation grew, but the count of tokens that the server read did not. It may be cutting the "
        "history, which looks like forgetting. In Ollama, raise the context length."
    ),
)
