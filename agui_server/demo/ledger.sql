-- Money is whole cents. The inserts name their keys, so running this again changes nothing.
BEGIN IMMEDIATE;

CREATE TABLE IF NOT EXISTS accounts (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS payees (name TEXT PRIMARY KEY COLLATE NOCASE, category TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS bills (
    payee TEXT PRIMARY KEY REFERENCES payees,
    cents INTEGER NOT NULL CHECK (cents >= 0),
    due TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS transactions (
    id INTEGER PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts,
    day TEXT NOT NULL,
    description TEXT NOT NULL,
    cents INTEGER NOT NULL,
    idempotency_key TEXT,
    UNIQUE (idempotency_key, account)
);

INSERT OR IGNORE INTO accounts VALUES ('checking'), ('savings');
INSERT OR IGNORE INTO payees VALUES
    ('City Power', 'electricity'),
    ('Metro Water', 'water'),
    ('Fibernet', 'internet'),
    ('Oakwood Apartments', 'rent'),
    ('Corner Grocer', 'groceries');
INSERT OR IGNORE INTO bills VALUES
    ('City Power', 8420, date('now', 'localtime', '+4 days')),
    ('Metro Water', 3175, date('now', 'localtime', '+9 days')),
    ('Fibernet', 5900, date('now', 'localtime', '+15 days'));
INSERT OR IGNORE INTO transactions (id, account, day, description, cents) VALUES
    (1, 'checking', date('now', 'localtime', '-30 days'), 'Opening balance', 82000),
    (2, 'savings', date('now', 'localtime', '-30 days'), 'Opening balance', 798750),
    (3, 'checking', date('now', 'localtime', '-14 days'), 'Salary', 320000),
    (4, 'checking', date('now', 'localtime', '-12 days'), 'Oakwood Apartments', -140000),
    (5, 'savings', date('now', 'localtime', '-7 days'), 'Interest', 1250),
    (6, 'checking', date('now', 'localtime', '-5 days'), 'Corner Grocer', -11340),
    (7, 'checking', date('now', 'localtime', '-2 days'), 'Harbor Coffee', -660);

COMMIT;
