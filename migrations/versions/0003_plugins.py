"""Webhooks and editor tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.UniqueConstraint("url", name="uq_webhooks_url"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer(), primary_key=True),
        _owner("deliveries", "webhook_id", "webhooks", nullable=False),
        _owner("deliveries", "draft_id", "drafts", nullable=True),
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("event", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "editor_tokens",
        sa.Column("token_hash", sa.Text(), primary_key=True),
        _owner("editor_tokens", "key_id", "keys", nullable=False),
        _owner("editor_tokens", "student_id", "users", nullable=True),
        sa.Column("expires_at", sa.DateTime(), nullable=False, index=True),
    )


def _owner(table: str, column: str, owner: str, *, nullable: bool) -> sa.Column[int]:
    key = sa.ForeignKey(f"{owner}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Integer(), key, nullable=nullable, index=True)
