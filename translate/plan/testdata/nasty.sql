-- Names and values that break SQL which is put together carelessly, and every kind of column and table.
CREATE TABLE `or``der` (
  `select` INT PRIMARY KEY, `name` VARCHAR(40), `it's "x"` VARCHAR(40) NOT NULL, `back\slash` DECIMAL(6,2), `50% {0} ?` INT UNSIGNED,
  `count` DATETIME, `month` DATE, `boss_id` INT, `place` TIME, `日本` ENUM('a''b', 'c\\d', '%') , `blob` BLOB,
  FOREIGN KEY (`boss_id`) REFERENCES `or``der` (`select`));
INSERT INTO `or``der` (`select`, `name`, `it's "x"`) VALUES
  (1, 'O''Neil', 'back\\slash'), (2, 'ends in \\', '100%'), (3, 'a_b', '100 percent'), (4, 'axb', 'say "hi"'), (5, 'nul\0byte', '`tick`'),
  (6, '''); DROP TABLE x; -- ', 'wow!'), (7, '{0} ? /*', '😀 x');
CREATE TABLE `groups` (
  `id` INT PRIMARY KEY, `first_name` VARCHAR(20), `last_name` VARCHAR(20), `from` INT NOT NULL, `to` INT, `year` YEAR, `on` BIT(1),
  `flag` ENUM('Y', 'N'), `tags` SET('x''y', 'z'), `one column with a name that is as long as the servers will allow` DOUBLE,
  FOREIGN KEY (`from`) REFERENCES `or``der` (`select`), FOREIGN KEY (`to`) REFERENCES `or``der` (`select`));
INSERT INTO `groups` (`id`, `first_name`, `last_name`, `from`) VALUES (1, 'D''Arcy', 'O''Neil', 1);
CREATE TABLE `joined` (
  `group_id` INT, `line` INT, `value` DECIMAL(6,2), `ID` INT, `doc` JSON, PRIMARY KEY (`group_id`, `line`),
  FOREIGN KEY (`group_id`) REFERENCES `groups` (`id`));
CREATE TABLE `no key. -- x` (
  `group_id` INT, `line` INT, `value` TEXT, `day` TIMESTAMP NULL, FOREIGN KEY (`group_id`, `line`) REFERENCES `joined` (`group_id`, `line`));
CREATE VIEW `found` AS SELECT `id` AS `group_id`, `last_name` AS `name` FROM `groups`;
