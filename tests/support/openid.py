"""An OpenID Connect provider on loopback that enforces the code flow's rules, and can be made to break them."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

CLIENT = {"client_id": "console", "client_secret": "the-clients-secret"}


class Provider(ThreadingHTTPServer):
    """Signs in whoever `person` is, with no page. `forged` replaces claims of the ID token, and `signer` its key."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://localhost:{self.server_port}"
        self.key = self.signer = ec.generate_private_key(ec.SECP256R1())
        self.person, self.forged, self.userinfo = {"sub": "ana"}, {}, {}
        self.callback = None
        self.asked, self.signed_out, self.codes = [], [], {}
        self.status = 200

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def configuration(self, _):
        places = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
        places |= {"userinfo_endpoint": "me", "end_session_endpoint": "leave"}
        about = {"issuer": self.url, "id_token_signing_alg_values_supported": ["ES256"]}
        return about | {name: f"{self.url}/{path}" for name, path in places.items()}

    def keys(self, _):
        return {
            "keys": [json.loads(jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key())) | {"kid": "one"}]
        }

    def authorize(self, query):
        wanted = {"response_type": "code", "code_challenge_method": "S256", "redirect_uri": self.callback}
        assert query.items() >= (wanted | {"client_id": CLIENT["client_id"]}).items()
        assert "openid" in query["scope"].split()
        self.asked.append(query)
        self.codes[code := secrets.token_urlsafe()] = query, self.person
        return f"{self.callback}?{urlencode({'code': code, 'state': query['state']})}"

    def token(self, form):
        if form["authorization"] != f"Basic {base64.b64encode(':'.join(CLIENT.values()).encode()).decode()}":
            return {"error": "invalid_client"}
        asked, person = self.codes.pop(form["code"], ({}, None))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode()
        if (asked.get("code_challenge"), asked.get("redirect_uri")) != (
            proof.rstrip("="),
            form["redirect_uri"],
        ):
            return {"error": "invalid_grant"}
        claims = {"iss": self.url, "aud": CLIENT["client_id"], "nonce": asked["nonce"]}
        claims |= {"iat": int(time.time()), "exp": int(time.time()) + 300} | person | self.forged
        claims = {name: value for name, value in claims.items() if value is not None}
        signed = jwt.encode(claims, self.signer, "ES256" if self.signer else "none", {"kid": "one"})
        return {"id_token": signed, "access_token": "opaque", "token_type": "Bearer"}

    def me(self, query):
        assert query["authorization"] == "Bearer opaque"
        return {"sub": self.person["sub"]} | self.userinfo

    def leave(self, query):
        self.signed_out.append(query)
        return query["post_logout_redirect_uri"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        given = dict(
            parse_qsl(url.query or self.rfile.read(int(self.headers.get("content-length", 0))).decode())
        )
        route = getattr(
            self.server, url.path[1:].removeprefix(".well-known/openid-"), lambda _: {"error": "none"}
        )
        answer = route(given | {"authorization": self.headers.get("authorization")})
        if isinstance(answer, str):
            self.send_response(302)
            self.send_header("Location", answer)
            self.end_headers()
            return
        self.send_response(400 if "error" in answer else self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass
