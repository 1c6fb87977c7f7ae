package io.github.sessiontimer.internal.outbox.table;

/**
 * Where the outbox's tables were found. Statements name them in full, as a host may switch a connection's schema.
 *
 * @param token the one in the table of the identity
 * @param database the value of {@link Dialect#database()}
 * @param server the value of {@link Dialect#server()}
 * @param hasApplied whether the table of applied rows is there too
 */
record Location(Dialect dialect, String schema, long token, String database, String server, boolean hasApplied) {

    String rows() {
        return dialect.quote(schema) + ".session_timer_outbox";
    }

    String applied() {
        return rows() + "_applied";
    }

    String identity() {
        return rows() + "_identity";
    }
}
