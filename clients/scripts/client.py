"""client.py pymysql|sqlalchemy|pandas STATEMENT...: clients_test.go gives the contract of these scripts."""

import os
import sys
from collections.abc import Iterable
from typing import Any

import pymysql

LOGIN: dict[str, Any] = {
    "host": os.environ["DB_HOST"],
    "port": int(os.environ["DB_PORT"]),
    "user": os.environ["DB_USER"],
    "password": os.environ["DB_PASSWORD"],
    "database": os.environ["DB_NAME"],
    "init_command": "SET " + os.environ["DB_SETTING"],
}

Statements = list[tuple[str, str | None]]


def show(names: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    for row in [names, *rows]:
        print(*row, sep="\t")


def with_pymysql(statements: Statements) -> None:
    with pymysql.connect(**LOGIN) as connection, connection.cursor() as cursor:
        for sql, value in statements:
            cursor.execute(sql, value and [value])
            if cursor.description:
                show((column[0] for column in cursor.description), cursor.fetchall())


def with_sqlalchemy(statements: Statements) -> None:
    import sqlalchemy

    with sqlalchemy.create_engine("mysql+pymysql://", connect_args=LOGIN).connect() as connection:
        for sql, value in statements:
            result = connection.execute(sqlalchemy.text(sql), {"value": value})
            if result.returns_rows:
                show(result.keys(), result)


def with_pandas(statements: Statements) -> None:
    import pandas
    import sqlalchemy

    with sqlalchemy.create_engine("mysql+pymysql://", connect_args=LOGIN).connect() as connection:
        for sql, value in statements:
            frame = pandas.read_sql(sqlalchemy.text(sql), connection, params={"value": value}, coerce_float=False)
            show(frame.columns, frame.itertuples(index=False))


def main(library: str, *arguments: str) -> None:
    statements: Statements = []
    for argument in arguments:
        sql, *values = argument.split("\t")
        statements += [(sql, value) for value in values] or [(sql, None)]
    {"pymysql": with_pymysql, "sqlalchemy": with_sqlalchemy, "pandas": with_pandas}[library](statements)


if __name__ == "__main__":
    main(*sys.argv[1:])
