"""The application's own pages and login, with the assistant mounted at /assistant."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import shop
from assistant import server, signed_in
from fastapi import Depends, FastAPI, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.templating import Jinja2Templates
from sqlalchemy import select, update

from agui_client import Refused
from agui_server import User

pages = Jinja2Templates(Path(__file__).parent / "templates")


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    shop.set_up()
    async with server.lifespan():
        yield


app = FastAPI(lifespan=lifespan)
app.mount("/assistant", server)


def current_user(request: Request) -> User:
    if not (user := signed_in(request)):
        raise HTTPException(303, headers={"Location": "/login"})
    return user


CurrentUser = Annotated[User, Depends(current_user)]
Field = Annotated[str, Form()]


@app.get("/login")
def login_page(request: Request) -> Response:
    return pages.TemplateResponse(request, "login.html")


@app.post("/login")
def log_in(request: Request, company: Field, name: Field, password: Field) -> Response:
    with shop.new_session.begin() as db:
        member = db.get(shop.Member, (company, name))
        given = shop.hash_password(password, member.salt if member else b"")
        if not (member and secrets.compare_digest(given, member.password_hash)):
            return pages.TemplateResponse(request, "login.html", {"refused": True}, status_code=401)
        cookie = secrets.token_urlsafe()
        member.cookie_hash = shop.hash_cookie(cookie)
    response = RedirectResponse("/", 303)
    response.set_cookie(
        "session", cookie, httponly=True, samesite="lax", secure=request.url.scheme == "https"
    )
    return response


@app.post("/logout")
def log_out(user: CurrentUser) -> Response:
    with shop.new_session.begin() as db:
        db.execute(update(shop.Member).filter_by(company=user.tenant, name=user.id).values(cookie_hash=None))
    return RedirectResponse("/login", 303)


def orders_of(user: CurrentUser) -> list[shop.Order]:
    with shop.new_session() as db:
        return list(db.scalars(select(shop.Order).filter_by(company=user.tenant)))


@app.get("/")
async def home(request: Request, user: CurrentUser, orders: Annotated[list, Depends(orders_of)]) -> Response:
    async with server.client(user) as client:
        waiting = [item async for item in client.inbox.items()]
    return pages.TemplateResponse(request, "home.html", {"user": user, "orders": orders, "waiting": waiting})


@app.post("/decisions/{interrupt_id}")
async def decide(user: CurrentUser, interrupt_id: str, approved: Annotated[bool, Form()]) -> Response:
    async with server.client(user) as client:
        try:
            await (client.inbox.approve if approved else client.inbox.decline)(interrupt_id)
        except Refused as refusal:
            raise HTTPException(refusal.status, refusal.message) from None
    return RedirectResponse("/", 303)
