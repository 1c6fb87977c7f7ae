package io.github.sessiontimer.internal.engine;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the chain of causes of a handler's exception. */
final class Causes {

    /** A chain can be a loop. */
    private static final int MAX_CAUSES = 20;

    private static final int MAX_DESCRIPTION_LENGTH = 1000;

    private Causes() {}

    /** Returns the exception itself, and then its causes. */
    static List<Throwable> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
    }

    static boolean include(Throwable failure, Class<? extends Throwable> type) {
        return of(failure).stream().anyMatch(type::isInstance);
    }

    /** Leaves out the wrapper around a listener's checked exception, whose long text would crowd out the reason. */
    static String describe(Throwable failure) {
        return of(failure).stream()
                .filter(cause -> !(cause instanceof UndeclaredThrowableException && cause.getCause() != null))
                .map(Throwable::toString)
                .collect(Collectors.joining(", caused by "))
                .codePoints()
                .limit(MAX_DESCRIPTION_LENGTH)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
