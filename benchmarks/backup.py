"""`convlab backup` from SQLite and `restore` into PostgreSQL at two sizes, each as a whole process.

python -m benchmarks.backup
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.process import run
from tests.support.services import Postgres

_SIZES = (10_000, 1_000_000)
_FILL = """
from django.db import connection
from cases.models import Suite
from runs.models import Conversation

suite = Suite.objects.create(name="Large")
Conversation.objects.bulk_create(
    Conversation(suite=suite, source="imported", state="done") for _ in range(TURNS // 20)
)
connection.cursor().execute('''
    WITH RECURSIVE turn(number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM turn WHERE number < 20)
    INSERT INTO runs_turn (conversation_id, attempt, number, data)
    SELECT id, 1, number, json_object('number', number, 'user', hex(randomblob(50)) || hex(zeroblob(200)))
    FROM runs_conversation, turn
''')
"""


def main() -> None:
    print("| turns | backup: CPU | memory | restore: CPU | memory |\n|---|---|---|---|---|")
    postgres = Postgres()
    try:
        for turns in _SIZES:
            with TemporaryDirectory() as folder:
                os.environ |= {"CONVLAB_HOME": folder, "DATABASE_URL": ""}
                run("convlab", "shell", "-c", _FILL.replace("TURNS", str(turns)))
                costs = [run("convlab", "backup", Path(folder, "backup"))]
                os.environ["DATABASE_URL"] = postgres.new_database()
                costs.append(run("convlab", "restore", Path(folder, "backup")))
            cells = " | ".join(f"{cost.cpu:.1f} s | {cost.megabytes:.0f} MB" for cost in costs)
            print(f"| {turns:,} | {cells} |", flush=True)
    finally:
        postgres.close()


if __name__ == "__main__":
    main()
