-- Orders have none or several lines and payments, amounts repeat, one customer has no order and visits have no key.
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, country VARCHAR(40) NOT NULL, segment VARCHAR(20) NOT NULL,
  referrer_id INT, FOREIGN KEY (referrer_id) REFERENCES customers (id));
INSERT INTO customers VALUES (1, 'Ana', 'Spain', 'gold', NULL), (2, 'Ben', 'Spain', 'basic', 1), (3, 'Cy', 'France', 'platinum', 2),
  (4, 'Di', 'Côte d''Ivoire', 'basic', 1), (5, 'Ed', 'France', 'gold', NULL);
CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, price DECIMAL(8,2) NOT NULL, cost DECIMAL(8,2) NOT NULL);
INSERT INTO products VALUES (1, 'Kettle', 30, 20), (2, 'Revenue Ledger', 10, 4), (3, 'Lamp', 30, 12);
CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT NOT NULL, placed_on DATE NOT NULL, shipped_on DATE, status VARCHAR(20) NOT NULL,
  total DECIMAL(8,2) NOT NULL, FOREIGN KEY (customer_id) REFERENCES customers (id));
INSERT INTO orders VALUES (1, 1, '2023-12-31', '2024-01-09', 'paid', 100), (2, 1, '2024-01-01', '2024-01-02', 'paid', 100),
  (3, 2, '2024-05-03', NULL, 'cancelled', 40), (4, 3, '2024-05-31', '2024-06-20', 'paid', 250), (5, 4, '2024-12-31', NULL, 'open', 30),
  (6, 3, '2023-06-30', '2023-07-01', 'paid', 60), (7, 2, CURDATE() - INTERVAL 1 DAY, NULL, 'open', 10),
  (8, 1, CURDATE() - INTERVAL DAYOFMONTH(CURDATE()) DAY, NULL, 'open', 20);
CREATE TABLE order_items (id INT PRIMARY KEY, order_id INT NOT NULL, product_id INT NOT NULL, quantity INT NOT NULL, unit_price DECIMAL(8,2) NOT NULL,
  FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
INSERT INTO order_items VALUES (1, 1, 1, 2, 30), (2, 1, 2, 4, 9), (3, 2, 1, 2, 30), (4, 2, 3, 1, 30), (5, 3, 2, 4, 10), (6, 4, 3, 8, 28),
  (7, 5, 1, 1, 30), (8, 6, 1, 2, 30);
CREATE TABLE payments (id INT PRIMARY KEY, order_id INT NOT NULL, method VARCHAR(20) NOT NULL, amount DECIMAL(8,2) NOT NULL,
  FOREIGN KEY (order_id) REFERENCES orders (id));
INSERT INTO payments VALUES (1, 1, 'card', 50), (2, 1, 'card', 50), (3, 2, 'cash', 70), (4, 4, 'card', 200), (5, 4, 'cash', 50);
CREATE TABLE visits (customer_id INT NOT NULL, minutes INT NOT NULL, FOREIGN KEY (customer_id) REFERENCES customers (id));
INSERT INTO visits VALUES (1, 5), (1, 5), (2, 7);
CREATE TABLE `Odd ``Name` (id INT PRIMARY KEY, `group` VARCHAR(20), `Größe` INT);
INSERT INTO `Odd ``Name` VALUES (1, '{0} a.b', 3), (2, 'x', 4);
