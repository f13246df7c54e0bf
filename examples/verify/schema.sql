CREATE TABLE customers (customer_id INTEGER NOT NULL, name VARCHAR(40));
CREATE TABLE orders (order_id BIGINT NOT NULL, customer_id INTEGER, status VARCHAR(12));
