"""DuckDB with its Vortex extension. As a script, has it write one source table: duck.py SOURCES OUT"""

import sys
from importlib.resources import files
from pathlib import Path

import duckdb
import sources


def connect() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    folder = files("duckdb_extension_vortex") / "extensions" / f"v{duckdb.__version__}"
    connection.load_extension(str(folder / "vortex.duckdb_extension"))
    return connection


if __name__ == "__main__":
    database = connect()
    database.register("shapes", sources.table_of(sources.load(Path(sys.argv[1]) / "shapes.json")))
    database.execute("COPY (FROM shapes ORDER BY id) TO ? (FORMAT vortex)", [f"{sys.argv[2]}/shapes-duckdb.vortex"])
