-- The tables of Session Timer's outbox, for MariaDB and MySQL. Copy this file into a Flyway or Liquibase migration.

CREATE TABLE IF NOT EXISTS session_timer_outbox (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    nonce       BIGINT NOT NULL,
    namespace   VARBINARY(512) NOT NULL,
    session_key BIGINT NOT NULL,
    session_id  VARBINARY(512) NOT NULL,
    called_at   BIGINT NOT NULL,
    version     SMALLINT NOT NULL,
    steps       LONGBLOB NOT NULL,
    error       VARCHAR(1000),
    INDEX session_timer_outbox_session (session_key, id)
) ENGINE = InnoDB, CHARACTER SET = utf8mb4;

-- Gets one row at the first start. It tells this outbox from others that write to the same Redis.
CREATE TABLE IF NOT EXISTS session_timer_outbox_identity (
    id    SMALLINT PRIMARY KEY,
    token BIGINT NOT NULL
) ENGINE = InnoDB;

-- Rows that Redis has taken stay here for outbox.retention, and return to the outbox if Redis loses them.
CREATE TABLE IF NOT EXISTS session_timer_outbox_applied (
    namespace_key BIGINT NOT NULL,
    generation    BIGINT NOT NULL,
    writes        BIGINT NOT NULL,
    shards        SMALLINT NOT NULL,
    shard         SMALLINT NOT NULL,
    applied_at    BIGINT NOT NULL,
    id            BIGINT NOT NULL,
    nonce         BIGINT NOT NULL,
    session_key   BIGINT NOT NULL,
    session_id    VARBINARY(512) NOT NULL,
    called_at     BIGINT NOT NULL,
    version       SMALLINT NOT NULL,
    steps         LONGBLOB NOT NULL,
    PRIMARY KEY (namespace_key, generation, writes, id, nonce),
    INDEX session_timer_outbox_applied_age (namespace_key, applied_at)
) ENGINE = InnoDB;
