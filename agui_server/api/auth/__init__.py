"""Authentication: finds out which user sent a request."""

from agui_server.api.auth.guests import Guests
from agui_server.api.auth.keys import ApiKeys
from agui_server.api.auth.methods import Auth, SignIn
from agui_server.api.auth.openid import Oidc
from agui_server.api.auth.tokens import Jwt

__all__ = ["ApiKeys", "Auth", "Guests", "Jwt", "Oidc", "SignIn"]
