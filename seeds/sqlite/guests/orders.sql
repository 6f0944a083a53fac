-- A shop's orders. Each line of the input is an event: its kind, an order's number and an amount.
-- The CHECK is meant to hold whatever the events are, but one refund forgets the earlier ones.
CREATE TABLE orders(
    id INTEGER PRIMARY KEY,
    state TEXT,
    price INTEGER,
    refunded INTEGER DEFAULT 0,
    CONSTRAINT refunds_within_price CHECK(refunded <= price)
);

CREATE VIEW events(kind, id, amount) AS SELECT NULL, NULL, NULL;

CREATE TRIGGER apply_event INSTEAD OF INSERT ON events BEGIN
    SELECT RAISE(IGNORE)
    WHERE typeof(new.id) <> 'integer' OR typeof(new.amount) <> 'integer' OR new.amount <= 0;

    INSERT OR IGNORE INTO orders(id, state, price)
    SELECT new.id, 'open', new.amount WHERE new.kind = 'order';

    UPDATE orders SET state = 'paid'
    WHERE new.kind = 'pay' AND id = new.id AND state = 'open' AND price = new.amount;

    UPDATE orders SET state = 'shipped'
    WHERE new.kind = 'ship' AND id = new.id AND state = 'paid';

    UPDATE orders SET state = 'disputed', refunded = new.amount
    WHERE new.kind = 'complain' AND id = new.id AND state = 'shipped' AND new.amount <= price;

    UPDATE orders SET state = 'closed', refunded = refunded + price
    WHERE new.kind = 'return' AND id = new.id AND state IN ('shipped', 'disputed');
END;

INSERT INTO events VALUES(?1, ?2, ?3);
