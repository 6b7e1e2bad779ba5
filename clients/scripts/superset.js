// superset.js URL CHROMIUM PICTURE DATASET STATEMENT...: connects Superset to the database, and runs each statement in
// SQL Lab. Then it draws a bar chart of the dataset's second column by its first. It prints JSON of what Superset showed.
const { chromium } = require("playwright-core");

const [baseURL, executablePath, picture, datasetSQL, ...statements] = process.argv.slice(2);
const { DB_HOST, DB_PORT, DB_USER, DB_PASSWORD, DB_NAME, DB_SETTING } = process.env;

const text = (names, rows) =>
  [names, ...rows.map((row) => names.map((name) => row[name]))].map((cells) => cells.join("\t") + "\n").join("");

// logIn returns a function that calls Superset's API as the page would.
async function logIn(page) {
  if (!(await page.goto("/login/")).ok()) throw new Error("Superset has no login page");
  await page.fill("#username", "admin");
  await page.fill("#password", "admin");
  await page.press("#password", "Enter");
  await page.waitForURL("**/welcome/", { waitUntil: "commit" });
  await page.goto("about:blank");
  const token = (await (await page.request.get("/api/v1/security/csrf_token/")).json()).result;
  return async (path, data) => {
    const response = await page.request.post(`/api/v1/${path}/`, { data, headers: { "X-CSRFToken": token } });
    if (!response.ok()) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
}

async function runInSQLLab(post, database, sql) {
  try {
    const result = await post("sqllab/execute", { database_id: database, schema: DB_NAME, sql, queryLimit: 1000 });
    return text(result.columns.map((column) => column.column_name), result.data);
  } catch (error) {
    return error.message;
  }
}

async function drawChart(page, post, database) {
  const dataset = await post("dataset", { database, schema: DB_NAME, table_name: "answer", sql: datasetSQL });
  const [label, measure] = dataset.data.columns.map((column) => column.column_name);
  const metric = { expressionType: "SIMPLE", aggregate: "SUM", column: { column_name: measure }, label: measure, hasCustomLabel: true };
  const params = {
    viz_type: "echarts_timeseries_bar",
    x_axis: label,
    metrics: [metric],
    xAxisLabelRotation: 45,
    show_value: true,
    show_legend: false,
  };
  const chart = await post("chart", {
    slice_name: datasetSQL.replace("SELECT * FROM ", ""),
    viz_type: params.viz_type,
    datasource_type: "table",
    datasource_id: dataset.id,
    params: JSON.stringify(params),
  });
  const [response] = await Promise.all([page.waitForResponse("**/api/v1/chart/data*"), page.goto(`/explore/?slice_id=${chart.id}`)]);
  if (!response.ok()) throw new Error(`the chart's query: ${await response.text()}`);
  const [result] = (await response.json()).result;
  await page.waitForSelector(".chart-container canvas");
  await page.waitForTimeout(3000); // the bars grow
  await page.screenshot({ path: picture });
  return text(result.colnames, result.data);
}

async function main() {
  // Superset's pages report to another host, which a test has no business with.
  const browser = await chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
  try {
    const page = await browser.newPage({ baseURL, viewport: { width: 1280, height: 700 } });
    page.setDefaultTimeout(120_000);
    const post = await logIn(page);
    const database = await post("database", {
      database_name: DB_NAME,
      sqlalchemy_uri: `mysql://${DB_USER}:${DB_PASSWORD}@${DB_HOST}:${DB_PORT}/${DB_NAME}`,
      extra: JSON.stringify({ engine_params: { connect_args: { init_command: `SET ${DB_SETTING}` } } }),
    });
    const results = [];
    for (const sql of statements) results.push(await runInSQLLab(post, database.id, sql));
    console.log(JSON.stringify({ results, chart: await drawChart(page, post, database.id) }));
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
