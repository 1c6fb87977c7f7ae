package io.github.sessiontimer.internal.move;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One pass through a key of the old layout. What each of its members names is read from the tables, put into the new
 * layout, and then removed from them all.
 *
 * @param nameOf returns the name in a member
 */
record Walk(Table listed, UnaryOperator<byte[]> nameOf, List<Table> tables, Loader loader) {

    interface Loader {

        /** Adds the first rows to the cargo, and returns how many, which is at least one. */
        int load(List<Row> rows, Cargo cargo);
    }

    static Walk of(Table listed, List<Table> tables, Loader loader) {
        return new Walk(listed, member -> member, tables, loader);
    }

    /** For a key that holds nothing of its own once the earlier walks are through. */
    static Walk dropping(Table listed) {
        return of(listed, List.of(), (rows, cargo) -> rows.size());
    }
}
