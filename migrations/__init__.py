"""Alembic revisions. `classroom.database` runs them whenever it opens a database."""
