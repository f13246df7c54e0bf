-- Types and values that Redshift lacks.
CREATE TABLE oddities (
  id INTEGER NOT NULL, loose NUMERIC, email CITEXT, spot pair, note JSON, expires TIMESTAMP, price NUMERIC(6,2)
);
INSERT INTO oddities VALUES
  (1, 1.0, 'ann', (1, NULL), '{}', 'infinity', 'NaN'),
  (1, 1.0, 'ann', (1, 1), '[]', '2024-01-01', 1),
  (2, 1.00, 'ANN', (NULL, NULL), NULL, '2024-01-01 00:10:00', 2.5),
  (3, 2.5, 'Bo', NULL, '1', NULL, NULL),
  (4, NULL, NULL, (2, 2), NULL, '-infinity', 4);
CREATE TABLE posts (id SERIAL, author INTEGER, body TEXT, tags INTEGER[]);
INSERT INTO posts VALUES (1, 1, 'a ', '{1,2}'), (2, 1, 'a', '{3}'), (3, 2, 'b', NULL);
CREATE TABLE handles (name TEXT COLLATE nocase);
INSERT INTO handles VALUES ('ANN'), ('ann');
CREATE TABLE seats (id INTEGER PRIMARY KEY DEFERRABLE, label TEXT);
CREATE TABLE desks (id INTEGER, label TEXT, PRIMARY KEY (id) INITIALLY DEFERRED);
CREATE TABLE plots (id INTEGER NOT NULL, area BOX, worth NUMERIC(5,-2));
INSERT INTO plots VALUES (1, '(0,0),(1,1)', 1200), (2, '(0,0),(2,2)', 300);
CREATE TABLE notes (id INTEGER, body TEXT, kept INTERVAL);
CREATE TABLE old_notes () INHERITS (notes);
INSERT INTO notes VALUES (1, 'a', '2 days');
INSERT INTO old_notes VALUES (2, 'b', NULL);
CREATE TABLE trails (id INTEGER NOT NULL, route PATH NOT NULL, writer XID);
INSERT INTO trails VALUES (1, '((0,0),(1,1))', '1'), (2, '[(0,0),(1,1)]', '2');
CREATE SEQUENCE tickets;
