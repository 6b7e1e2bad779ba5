-- A shop with the traps of real ones: repeated names and amounts, NULLs, childless rows, a composite key, a key to
-- its own table and two keys between one pair of tables.
CREATE TABLE cities (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, country VARCHAR(40) NOT NULL);
INSERT INTO cities VALUES (1, 'São Paulo', 'Brazil'), (2, 'Madrid', 'Spain'), (3, 'Bilbao', 'Spain'), (4, 'Leeds', 'United Kingdom');

CREATE TABLE staff (
  id INT PRIMARY KEY, first_name VARCHAR(40) NOT NULL, last_name VARCHAR(40) NOT NULL, manager_id INT, city_id INT NOT NULL,
  salary INT UNSIGNED NOT NULL, bonus INT UNSIGNED, born_on DATE NOT NULL, starts_at TIME NOT NULL,
  FOREIGN KEY (manager_id) REFERENCES staff (id), FOREIGN KEY (city_id) REFERENCES cities (id));
INSERT INTO staff VALUES
  (1, 'Ana', 'Silva', NULL, 1, 900, 50, '1970-03-01', '08:00'), (2, 'Ben', 'Van Dijk', 1, 2, 500, NULL, '1985-07-15', '09:30'),
  (3, 'Carla', 'Silva', 1, 1, 950, 20, '1990-12-31', '14:00'), (4, 'Ana', 'Rossi', 2, 3, 300, 400, '2001-01-01', '09:30');

CREATE TABLE customers (
  id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, city_id INT, credit DECIMAL(8,2), vip CHAR(1) NOT NULL,
  FOREIGN KEY (city_id) REFERENCES cities (id));
INSERT INTO customers VALUES
  (1, 'Acme', 2, 100, 'Y'), (2, 'Acme', 3, 100, 'N'), (3, 'O''Brien & Sons', 1, 250, 'N'), (4, 'Zenith', 2, NULL, 'Y'), (5, 'Nomad', NULL, 40, 'N');

CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL);
INSERT INTO categories VALUES (1, 'Hand Tools'), (2, 'Accessory'), (3, 'Paint');

CREATE TABLE products (
  id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, category_id INT NOT NULL, price DECIMAL(8,2) NOT NULL, stock INT NOT NULL,
  launch_year YEAR NOT NULL, discontinued BOOLEAN NOT NULL, tags SET('new', 'sale', 'eco') NOT NULL,
  FOREIGN KEY (category_id) REFERENCES categories (id));
INSERT INTO products VALUES
  (1, 'Hammer', 1, 10, 5, 1995, 0, 'sale'), (2, 'Saw', 1, 20, 5, 1999, 0, 'new,eco'), (3, '100% Wool Glove', 2, 5, 0, 2000, 1, ''),
  (4, '100 Nails', 2, 2.5, 70, 2021, 0, 'sale,eco'), (5, 'Chisel', 1, 20, 1, 2022, 0, '');

CREATE TABLE orders (
  id INT PRIMARY KEY, customer_id INT NOT NULL, staff_id INT, status ENUM('open', 'shipped', 'on_hold', 'cancelled') NOT NULL,
  total DECIMAL(8,2) NOT NULL, placed_at DATETIME NOT NULL, due_on DATE NOT NULL, shipped_at DATETIME,
  FOREIGN KEY (customer_id) REFERENCES customers (id), FOREIGN KEY (staff_id) REFERENCES staff (id));
INSERT INTO orders VALUES
  (1, 1, 2, 'shipped', 50, '2023-12-31 23:59:59', '2024-01-03', '2024-01-03 10:00'),
  (2, 1, 2, 'shipped', 50, '2024-01-01 00:00:00', '2024-01-04', '2024-01-08 09:00'),
  (3, 1, NULL, 'cancelled', 15, '2024-01-31 18:30:00', '2024-02-05', NULL),
  (4, 2, 3, 'on_hold', 80, '2024-03-02 11:00:00', '2024-03-09', NULL),
  (5, 3, 3, 'shipped', 120, '2024-03-31 09:00:00', '2024-04-05', '2024-04-01 16:00'),
  (6, 3, 2, 'open', 30, '2024-06-15 12:00:00', '2024-06-20', NULL);
ALTER TABLE orders ADD tracking VARCHAR(10);
UPDATE orders SET tracking = CONCAT('SO-', id + 4);

CREATE TABLE order_lines (
  order_id INT, line INT, product_id INT NOT NULL, quantity INT NOT NULL, unit_price DECIMAL(8,2) NOT NULL,
  PRIMARY KEY (order_id, line), FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
INSERT INTO order_lines VALUES
  (1, 1, 1, 1, 10), (1, 2, 2, 2, 20), (2, 1, 1, 3, 10), (2, 2, 2, 1, 20), (3, 1, 3, 3, 5), (4, 1, 2, 4, 20),
  (5, 1, 1, 2, 10), (5, 2, 2, 4, 20), (5, 3, 4, 8, 2.5), (6, 1, 1, 3, 10);

CREATE TABLE returns (
  id INT PRIMARY KEY, order_id INT NOT NULL, line INT NOT NULL, refund DECIMAL(8,2) NOT NULL,
  FOREIGN KEY (order_id, line) REFERENCES order_lines (order_id, line));
INSERT INTO returns VALUES (1, 1, 2, 20), (2, 1, 2, 20), (3, 5, 3, 5);

CREATE TABLE payments (
  id INT PRIMARY KEY, customer_id INT NOT NULL, amount DECIMAL(8,2) NOT NULL, paid_at DATETIME NOT NULL,
  FOREIGN KEY (customer_id) REFERENCES customers (id));
INSERT INTO payments VALUES
  (1, 1, 40, NOW() - INTERVAL 3 DAY), (2, 1, 40, NOW() - INTERVAL 45 DAY), (3, 3, 150, NOW() - INTERVAL 2 YEAR - INTERVAL 2 DAY),
  (4, 4, 7, NOW() - INTERVAL 2 YEAR + INTERVAL 2 DAY), (5, 4, 9, NOW() - INTERVAL 1 YEAR);

CREATE TABLE trips (
  id INT PRIMARY KEY, origin_id INT NOT NULL, destination_id INT NOT NULL, km INT NOT NULL,
  FOREIGN KEY (origin_id) REFERENCES cities (id), FOREIGN KEY (destination_id) REFERENCES cities (id));
INSERT INTO trips VALUES (1, 2, 3, 400), (2, 3, 2, 410), (3, 2, 4, 1500), (4, 2, 3, 395);

CREATE TABLE grades (letter CHAR(1) PRIMARY KEY, points INT NOT NULL);
INSERT INTO grades VALUES ('A', 4), ('B', 1);
CREATE TABLE checks (id INT PRIMARY KEY, title VARCHAR(20) NOT NULL, clock VARCHAR(8) NOT NULL);
INSERT INTO checks VALUES (1, 'Safety', '09:00:00'), (2, 'Safety', '14:00:00'), (3, 'Stock', '11:30:00'), (4, 'Stock', '12:30:00');
CREATE TABLE marks (
  id INT PRIMARY KEY, check_id INT NOT NULL, letter CHAR(1) NOT NULL,
  FOREIGN KEY (check_id) REFERENCES checks (id), FOREIGN KEY (letter) REFERENCES grades (letter));
INSERT INTO marks VALUES (1, 1, 'A'), (2, 2, 'A'), (3, 2, 'B'), (4, 3, 'B');
