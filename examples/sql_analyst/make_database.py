"""Write shop.db, with a year of made-up orders."""

import sqlite3
from contextlib import closing
from pathlib import Path

SCRIPT = """
DROP TABLE IF EXISTS orders;
DROP TABLE IF EXISTS products;
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL, -- YYYY-MM-DD
    product_id INTEGER NOT NULL REFERENCES products,
    quantity INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('paid', 'refunded'))
);
INSERT INTO products VALUES (1, 'Desk lamp', 4900), (2, 'Notebook', 650), (3, 'Fountain pen', 2400);
WITH RECURSIVE days(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM days WHERE n < 364)
INSERT INTO orders (day, product_id, quantity, status)
SELECT date('2025-01-01', n || ' days'), n % 3 + 1, n % 4 + 1, iif(n % 25 = 0, 'refunded', 'paid') FROM days;
"""

with closing(sqlite3.connect(Path(__file__).with_name("shop.db"))) as db:
    db.executescript(SCRIPT)
