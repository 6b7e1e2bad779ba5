// client.js query|execute STATEMENT...: clients_test.go gives the contract of these scripts.
const mysql = require("mysql2/promise");

async function main(method, ...statements) {
  const { DB_HOST, DB_PORT, DB_USER, DB_PASSWORD, DB_NAME, DB_SETTING } = process.env;
  const connection = await mysql.createConnection({
    host: DB_HOST,
    port: DB_PORT,
    user: DB_USER,
    password: DB_PASSWORD,
    database: DB_NAME,
    dateStrings: true,
    rowsAsArray: true,
  });
  try {
    await connection.query(`SET ${DB_SETTING}`);
    for (const statement of statements) {
      const [sql, ...values] = statement.split("\t");
      for (const parameters of values.length ? values.map((value) => [value]) : [[]]) {
        // MySQL does not prepare SHOW WARNINGS.
        const [rows, columns] = await connection[sql === "SHOW WARNINGS" ? "query" : method](sql, parameters);
        if (!columns) continue;
        for (const row of [columns.map((column) => column.name), ...rows]) {
          console.log(row.join("\t"));
        }
      }
    }
  } finally {
    await connection.end();
  }
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.errno, error);
  process.exitCode = 1;
});
