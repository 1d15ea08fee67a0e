"""The application's own tables, with two companies to start with. Nothing here knows about agents."""

import hashlib
import secrets

from sqlalchemy import create_engine, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, sessionmaker

engine = create_engine("sqlite:///shop.db")
new_session = sessionmaker(engine, expire_on_commit=False)


class Table(DeclarativeBase):
    pass


class Member(Table):
    __tablename__ = "members"
    company: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    role: Mapped[str]
    salt: Mapped[bytes]
    password_hash: Mapped[bytes]
    cookie_hash: Mapped[str | None] = mapped_column(unique=True)


class Order(Table):
    __tablename__ = "orders"
    company: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    item: Mapped[str]
    cents: Mapped[int]
    refunded: Mapped[bool] = mapped_column(default=False)

    @property
    def price(self) -> str:
        return f"${self.cents // 100:,}.{self.cents % 100:02}"


def hash_password(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)


def hash_cookie(cookie: str) -> str:
    return hashlib.sha256(cookie.encode()).hexdigest()


def set_up() -> None:
    """Both companies have an Ana and an order A1, as real tenants would."""
    Table.metadata.create_all(engine)
    with new_session.begin() as db:
        if db.scalar(select(Order).limit(1)):
            return
        for company, name, role in [
            ("acme", "ana", "support"),
            ("acme", "max", "manager"),
            ("globex", "ana", "support"),
            ("globex", "gus", "manager"),
        ]:
            salt = secrets.token_bytes(16)
            db.add(
                Member(
                    company=company,
                    name=name,
                    role=role,
                    salt=salt,
                    password_hash=hash_password("demo", salt),
                )
            )
        db.add(Order(company="acme", id="A1", item="Anvil", cents=74_900))
        db.add(Order(company="acme", id="A2", item="Rocket skates", cents=12_900))
        db.add(Order(company="globex", id="A1", item="Hammock", cents=8_900))
