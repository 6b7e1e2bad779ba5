-- What format 1 stores, and one row of a later format. Every version must read this file as it is; do not edit it.
CREATE DATABASE IF NOT EXISTS askproxy;
CREATE TABLE askproxy.? (
  kind VARCHAR(16) NOT NULL,
  id CHAR(64) NOT NULL,
  format INT NOT NULL,
  phrase TEXT NOT NULL,
  definition MEDIUMTEXT NOT NULL,
  resolved MEDIUMTEXT NOT NULL,
  sql_mode TEXT NOT NULL,
  taught_by TEXT NOT NULL,
  taught_at DATETIME NOT NULL,
  PRIMARY KEY (kind, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO askproxy.? VALUES
  ('term', '3a55d2d8836acea19c5a3af893c608e1c01b6390d4517cfd69ed61afc7b56134', 1, 'Net-Revenue',
    'SUM(quantity * unit_price)', 'SUM(`order_items`.`quantity` * `order_items`.`unit_price`)', 'STRICT_TRANS_TABLES', 'root@%', '2027-01-02 05:00:00'),
  ('term', '948fe603f61dc036b5c596dc09fe3ce3f3d30dc90f024c85f3c82db2ccab679d', 1, 'client',
    'customers', '`customers`', 'STRICT_TRANS_TABLES', 'root@%', '2027-01-02 05:00:00'),
  ('term', 'f9505a739a8fb8e851942c3f973d4bbb2d4c4743a6b633090abf2f2be035d572', 1, 'vip',
    'segment = ''gold''', '`customers`.`segment` = ''gold''', 'STRICT_TRANS_TABLES', 'root@%', '2027-01-02 05:00:00'),
  ('example', 'bbe0a0c8ab19fba85e1468e78c980308d7c551f689bad9407f1ead5a25b098ca', 1, 'What''s owed > 1.5 at the café?',
    'SELECT id FROM orders WHERE total > 1.5', 'SELECT id FROM orders WHERE total > 1.5', 'STRICT_TRANS_TABLES', 'root@%', '2027-01-02 05:00:00'),
  ('term', '88b2072e3e177ec34a14929ecf42086800c989831269ec4b589231b683ae50be', 999, 'churn',
    'orders', '{}', 'STRICT_TRANS_TABLES', 'root@%', '2027-01-02 05:00:00')
