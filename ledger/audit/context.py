"""The former name of `AuditState`."""

from ledger.audit.state.book import AuditState

Inquiry = AuditState
