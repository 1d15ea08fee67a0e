"""Approvals by e-mail. Imported only where e-mail is configured."""
