"""The audit trail. Rows are only ever added."""

from agui_server.core.records import AuditEntry
from agui_server.store.rows import Rows
from agui_server.store.tables import audit

rows = Rows(AuditEntry, audit)
