-- A release that has only the first migration drops stored fields that it does not
-- know, and ends acts of kinds that it does not know. It refuses a database with a
-- higher version, so this file also keeps it away from what later releases store.

-- +goose Up

-- One row, written at the first start. Cards name it, so that a bot can tell its
-- own from those of a bot with another database.
CREATE TABLE identity (
    id      TEXT NOT NULL,
    created BIGINT NOT NULL
);

-- One row, which the readiness probe rewrites to learn whether writes work.
CREATE TABLE trial_write (filler TEXT NOT NULL);
INSERT INTO trial_write (filler) VALUES ('');
